#include "fuzz/program.hpp"

#include "fuzz/model.hpp"

#include <tickwheel.hpp>

#include TICKWHEEL_ASIO_HEADER(cancellation_signal.hpp)
#include TICKWHEEL_ASIO_HEADER(io_context.hpp)
#include TICKWHEEL_ASIO_HEADER(strand.hpp)
#include <fmt/format.h>

#include <array>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <variant>

namespace tickwheel::test::fuzz {
namespace {

using namespace std::chrono_literals;
using detail::error_code;

// With delays of at most 2^50 ns, this keeps the time far from overflowing.
constexpr std::size_t longest_input = 4096;

std::string describe(const std::vector<event>& events)
{
    std::string text;
    for (const event& e : events)
        text += fmt::format("\n  id {} at {}, aborted {}, tick {} missed {}", e.id,
                            e.time.time_since_epoch().count(), e.was_aborted,
                            e.scheduled.time_since_epoch().count(), e.missed);
    return text;
}

class program {
public:
    explicit program(std::span<const std::uint8_t> input)
        : input_(input.first(std::min(input.size(), longest_input)))
    {}

    void run()
    {
        for (; !input_.empty(); ++step_)
            step();
        std::ranges::for_each(slots_, &slot::clear);
        advance(0s);
        require(stats(ioc_).pending == 0, "timers are left over");
    }

private:
    struct slot {
        void clear()
        {
            if (expected)
                expected->abort_waits();
            expected.reset();
            actual = task();
            waits.clear();
        }

        type kind = type::after;
        std::optional<model> expected;
        std::variant<task, steady_timer, deadline, ticker> actual;
        std::vector<std::size_t> waits;
    };

    struct handler {
        using cancellation_slot_type = asio::cancellation_slot;

        [[nodiscard]] cancellation_slot_type get_cancellation_slot() const noexcept
        {
            return self->signals_[id].slot();
        }

        void operator()(error_code error, tick ticked = {}) const
        {
            self->require(!error || error == asio::error::operation_aborted, "a strange error");
            if (error)
                ticked = {};
            self->events_.push_back(
                {id, now(self->ioc_), static_cast<bool>(error), ticked.scheduled, ticked.missed});
        }

        program* self;
        std::size_t id;
    };

    void require(bool holds, std::string_view complaint) const
    {
        if (!holds)
            throw std::runtime_error(fmt::format("step {}: {}", step_, complaint));
    }

    std::size_t take(std::size_t bound)
    {
        if (input_.empty())
            return 0;
        const std::size_t byte = input_.front();
        input_ = input_.subspan(1);
        return byte % bound;
    }

    // Favours the neighbours of powers of two, both as distances and as absolute times.
    duration take_length()
    {
        const duration span(std::int64_t{2} << take(49));
        const std::size_t shape = take(256);
        const duration nudge(static_cast<int>(shape % 3) - 1);
        if (shape < 96)
            return span + nudge;
        if (shape < 192)
            return (2 * span) - (world_.now.time_since_epoch() % span) + nudge;
        return 1ns + (span / 64 * static_cast<int>(shape - 192));
    }

    duration take_delay(type kind)
    {
        const std::size_t shape = take(16);
        const bool periodic = kind == type::ticker || kind == type::every;
        if (shape == 15)
            return duration::max();
        return shape == 14 && !periodic ? 1ns - take_length() : take_length();
    }

    handler new_handler()
    {
        signals_.emplace_back();
        return {this, signals_.size() - 1};
    }

    void step()
    {
        const std::size_t operation = take(12);
        if (operation >= 9)
            return advance(operation == 9 ? 0s : take_length());
        slot& chosen = slots_.at(take(slots_.size()));
        if (operation == 0 || !chosen.expected)
            return create(chosen);
        std::visit([&](auto& object) { apply(operation, chosen, *chosen.expected, object); },
                   chosen.actual);
    }

    void create(slot& chosen)
    {
        chosen.clear();
        chosen.kind = static_cast<type>(take(5));
        const asio::any_io_executor& ex = executors_.at(take(2));
        const auto policy = static_cast<missed_ticks>(take(3));
        const duration delay = take_delay(chosen.kind);
        const handler note = new_handler();
        const auto callback = [note, runs = 0]() mutable {
            note({});
            return ++runs % runs_in_a_row != 0;
        };

        chosen.expected.emplace(world_, chosen.kind, note.id, delay, policy);
        if (chosen.kind == type::timer)
            chosen.actual.emplace<steady_timer>(ex, delay);
        else if (chosen.kind == type::deadline)
            chosen.actual.emplace<deadline>(ex, delay);
        else if (chosen.kind == type::ticker)
            chosen.actual.emplace<ticker>(ex, delay, policy);
        else if (chosen.kind == type::after)
            chosen.actual = after(ex, delay, [note] { note({}); });
        else
            chosen.actual = every(ex, delay, callback);
    }

    template <class Object>
    void apply(std::size_t operation, slot& chosen, model& expected, Object& object)
    {
        constexpr bool is_timer = std::is_same_v<Object, steady_timer>;
        const auto agree = [&](std::size_t actual, std::size_t wanted) {
            require(actual == wanted,
                    fmt::format("operation {} on type {} returned {}, not {}", operation,
                                static_cast<int>(chosen.kind), actual, wanted));
        };

        if (operation == 1) {
            if constexpr (is_timer)
                agree(object.cancel(), expected.stop());
            else
                agree(object.stop(), expected.stop());
        } else if (operation == 2) {
            Object elsewhere = std::move(object);
            object = std::move(elsewhere);
        } else if (operation == 3 && !chosen.waits.empty()) {
            const std::size_t id = chosen.waits[take(chosen.waits.size())];
            expected.cancel(id);
            signals_[id].emit(asio::cancellation_type::terminal);
        } else if (operation <= 5 || std::is_same_v<Object, task>) {
            const duration delay = take_delay(chosen.kind);
            if constexpr (std::is_same_v<Object, deadline>) {
                if (operation == 5)
                    return agree(object.extend(delay), expected.extend(delay));
            }
            if constexpr (is_timer)
                agree(object.expires_after(delay), expected.reset(delay));
            else
                agree(object.reset(delay), expected.reset(delay));
        } else if constexpr (!std::is_same_v<Object, task>) {
            const handler note = new_handler();
            expected.wait(chosen.waits.emplace_back(note.id));
            object.async_wait(note);
        }
    }

    void advance(duration length)
    {
        require(events_.empty(), "a handler ran inside a call");
        for (slot& each : slots_) {
            if (each.expected)
                each.expected->advance_to(world_.now + length);
        }
        world_.now += length;
        time_.advance(length);

        require(now(ioc_) == world_.now, "the time is wrong");
        require(std::ranges::is_sorted(events_, {}, &event::time), "time went backwards");
        std::ranges::sort(events_);
        std::ranges::sort(world_.events);
        if (events_ != world_.events)
            require(false, "saw" + describe(events_) + "\nnot" + describe(world_.events));
        events_.clear();
        world_.events.clear();
    }

    std::span<const std::uint8_t> input_;
    std::size_t step_ = 0;
    std::deque<asio::cancellation_signal> signals_;
    std::vector<event> events_;
    asio::io_context ioc_;
    virtual_time time_{ioc_};
    world world_{now(ioc_), {}};
    std::array<asio::any_io_executor, 2> executors_{ioc_.get_executor(), asio::make_strand(ioc_)};
    std::array<slot, 12> slots_;
};

} // namespace

void run_program(std::span<const std::uint8_t> input)
{
    program(input).run();
}

} // namespace tickwheel::test::fuzz
