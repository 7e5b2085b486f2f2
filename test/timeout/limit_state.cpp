// Every order of a time limit's events, up to a fixed length, against a plain record of history.
#include <tickwheel/detail/timeout/limit_state.hpp>

#include <boost/test/unit_test.hpp>

#include <array>
#include <cstddef>
#include <string>
#include <vector>

using namespace tickwheel::detail;

namespace {

constexpr cancellation_mask terminal = terminal_cancellation, total = 4, all = ~0U;

enum class event {
    end_initiation,
    begin_step,
    begin_transfer_step,
    end_step,
    expire,
    expire_after_reset,
    cancel_terminal,
    cancel_total,
    stop_deadline,
    end_emission,
    finish
};

constexpr std::array event_names{"end_initiation",  "begin_step",   "begin_transfer_step",
                                 "end_step",        "expire",       "expire_after_reset",
                                 "cancel_terminal", "cancel_total", "stop_deadline",
                                 "end_emission",    "finish"};

// Drives a `limit_state` as `time_limit` does. Steps that begin during an emission are those that
// the signal runs on its own stack, and so is a `finish`.
class driver {
public:
    explicit driver(cancellation_mask expiry_type) : state_(expiry_type), expiry_type_(expiry_type)
    {}

    [[nodiscard]] bool allows(event next) const
    {
        switch (next) {
        case event::end_initiation:
            return is_initiating_;
        case event::begin_step:
        case event::begin_transfer_step:
            return step_count_ < 2;
        case event::end_step:
            return step_count_ != 0;
        case event::expire:
        case event::expire_after_reset:
            return !is_deferred_; // The limit has one operation, which is being held.
        case event::end_emission:
            return is_emitting_ && step_count_ == 0;
        default:
            return !is_finished_;
        }
    }

    /// Returns the first rule that was broken, or null.
    const char* apply(event next)
    {
        // Whether the thread of this event is known to be on the operation's executor.
        bool is_on_executor = true;
        switch (next) {
        case event::end_initiation:
            is_initiating_ = is_on_executor = false;
            state_.end_initiation();
            break;
        case event::begin_step:
        case event::begin_transfer_step:
            begin_step(next == event::begin_transfer_step);
            return violation_;
        case event::end_step:
            --step_count_;
            state_.end_step();
            break;
        case event::expire:
        case event::expire_after_reset:
            deliver_expiry(next == event::expire);
            break;
        case event::cancel_terminal:
        case event::cancel_total:
            is_on_executor = false;
            cancel(next == event::cancel_terminal ? terminal : total);
            break;
        case event::stop_deadline:
            is_overdue_ = is_signal_owed_ = false;
            state_.lift();
            return violation_;
        case event::end_emission:
            is_on_executor = is_emitting_expiry_;
            end_emission();
            break;
        case event::finish:
            finish();
            break;
        }
        perform_actions(is_on_executor);
        return violation_;
    }

    [[nodiscard]] int get_probe_count() const { return probe_count_; }

private:
    void require(bool condition, const char* rule)
    {
        if (!condition && !violation_)
            violation_ = rule;
    }

    void begin_step(bool is_transfer)
    {
        ++step_count_;
        state_.begin_step();
        if (!is_transfer || !state_.begin_transfer_probe())
            return;
        ++probe_count_;
        require(is_overdue_ && (expiry_type_ & terminal) != 0 && signal_count_ >= 4,
                "a transfer fails only after four terminal signals");
        require(step_count_ == 1 && !is_emitting_, "a probe overlaps nothing");
        state_.end_emission();
    }

    void deliver_expiry(bool is_confirmed)
    {
        using enum limit_state::expiry_step;
        int requeue_count = 0;
        const auto confirm = [is_confirmed] { return is_confirmed; };
        auto step = state_.deliver_expiry(confirm);
        for (; step == requeue; ++requeue_count)
            step = state_.deliver_expiry(confirm);

        if (is_finished_)
            return require(step == retire && requeue_count == 0, "a late expiry is retired");
        require(requeue_count == 2, "queued completions precede an expiry");
        if (is_initiating_ || (is_emitting_ && !is_emitting_expiry_)) {
            is_deferred_ = true;
            return require(step == defer, "an expiry waits for code outside the executor");
        }
        if (!is_confirmed && !is_overdue_)
            return require(step == ignore, "a reset withdraws the first expiry");
        require(step == signal, "a confirmed or repeated expiry takes effect");
        has_expired_ = is_overdue_ = is_signal_owed_ = true;
    }

    void cancel(cancellation_mask type)
    {
        unforwarded_ |= type;
        if (type == terminal)
            (has_expired_ ? was_cancelled_after_expiry_ : was_cancelled_before_expiry_) = true;
        state_.cancel(type);
    }

    void end_emission()
    {
        if (is_emitting_expiry_) {
            const bool calls_back = state_.take_expiry_callback();
            require(calls_back == (!has_called_back_ && !is_finished_),
                    "on_expiry is called with the first signal, and never after the handler");
            has_called_back_ = has_called_back_ || calls_back;
        }
        is_emitting_ = is_emitting_expiry_ = false;
        state_.end_emission();
    }

    void finish()
    {
        is_finished_ = true;
        is_overdue_ = false;
        auto expected = limit_outcome::unchanged;
        if (has_expired_ && !was_cancelled_before_expiry_)
            expected =
                was_cancelled_after_expiry_ ? limit_outcome::aborted : limit_outcome::timed_out;
        require(state_.finish() == expected, "the outcome follows the expiry and the cancellation");
        state_.request_clean_up();
        is_clean_up_owed_ = true;
    }

    void perform_actions(bool is_on_executor)
    {
        const bool is_outside_code = !is_finished_ && !is_initiating_ && !is_emitting_;
        const bool may_emit = is_outside_code && step_count_ == 0;
        const bool may_act = state_.may_have_action();

        const bool resumes = may_act && state_.take_deferred_expiry();
        require(resumes == (is_deferred_ && is_outside_code), "a deferred expiry resumes promptly");
        is_deferred_ = is_deferred_ && !resumes;

        const bool cleans_up = may_act && state_.take_clean_up();
        require(cleans_up ==
                    (is_clean_up_owed_ && !is_initiating_ && !is_emitting_ && step_count_ == 0),
                "the callbacks are destroyed as soon as nothing uses them");
        is_clean_up_owed_ = is_clean_up_owed_ && !cleans_up;

        cancellation_mask type = 0;
        if (may_act && state_.begin_emission(type)) {
            require(may_emit, "no signal overlaps a step or an emission, or follows the handler");
            is_emitting_ = true;
            is_emitting_expiry_ = state_.is_emitting_expiry();
            require(type == (unforwarded_ | (is_emitting_expiry_ ? expiry_type_ : 0)) && type != 0,
                    "a signal has exactly the types that were requested");
            unforwarded_ = 0;
            if (is_emitting_expiry_) {
                require(is_overdue_, "only an expiry that is in force is signalled");
                require(is_on_executor, "an expiry is signalled on the operation's executor");
                is_signal_owed_ = false;
                ++signal_count_;
            }
        }
        require(!may_emit || (unforwarded_ == 0 && !is_signal_owed_), "no signal is lost");
        require(state_.is_overdue() == is_overdue_, "is_overdue matches the history");
    }

    limit_state state_;
    cancellation_mask expiry_type_;
    cancellation_mask unforwarded_ = 0;
    const char* violation_ = nullptr;
    int step_count_ = 0; // Without the initiation.
    int signal_count_ = 0;
    int probe_count_ = 0;
    bool is_initiating_ = true;
    bool is_emitting_ = false;
    bool is_emitting_expiry_ = false;
    bool is_deferred_ = false;
    bool is_overdue_ = false;
    bool is_signal_owed_ = false;
    bool is_finished_ = false;
    bool is_clean_up_owed_ = false;
    bool has_expired_ = false;
    bool has_called_back_ = false;
    bool was_cancelled_before_expiry_ = false;
    bool was_cancelled_after_expiry_ = false;
};

struct search {
    void extend(const driver& before, int remaining_length)
    {
        if (remaining_length == 0) {
            ++sequence_count;
            has_probed = has_probed || before.get_probe_count() != 0;
            return;
        }
        for (std::size_t index = 0; index != event_names.size(); ++index) {
            if (!before.allows(static_cast<event>(index)))
                continue;
            driver next = before;
            history.push_back(index);
            if (const char* const rule = next.apply(static_cast<event>(index)))
                BOOST_FAIL("broken rule: " << rule << "; events:" << format_history());
            extend(next, remaining_length - 1);
            history.pop_back();
        }
    }

    [[nodiscard]] std::string format_history() const
    {
        std::string text;
        for (const std::size_t index : history)
            text.append(" ").append(event_names.at(index));
        return text;
    }

    std::vector<std::size_t> history;
    std::size_t sequence_count = 0;
    bool has_probed = false;
};

} // namespace

BOOST_AUTO_TEST_SUITE(limit_states)

BOOST_AUTO_TEST_CASE(every_order_of_seven_events_keeps_the_rules)
{
    search orders;
    orders.extend(driver(terminal), 7);
    BOOST_TEST(orders.sequence_count > 1'000'000U);
}

BOOST_AUTO_TEST_CASE(so_does_every_order_of_six_after_three_ignored_signals)
{
    for (const cancellation_mask type : {terminal, total, all}) {
        BOOST_TEST_INFO_SCOPE("expiry type " << type);
        driver overdue(type);
        BOOST_REQUIRE(!overdue.apply(event::end_initiation));
        for (int i = 0; i != 3; ++i)
            BOOST_REQUIRE(!overdue.apply(event::expire) && !overdue.apply(event::end_emission));
        search orders;
        orders.extend(overdue, 6);
        BOOST_TEST(orders.has_probed == (type != total));
    }
}

BOOST_AUTO_TEST_CASE(an_expiry_that_is_already_queued_waits_for_what_the_initiation_has_queued)
{
    using enum limit_state::expiry_step;
    const auto confirm = [] { return true; };
    for (int earlier_count = 0; earlier_count != 3; ++earlier_count) {
        limit_state state(terminal);
        for (int i = 0; i != earlier_count; ++i)
            BOOST_CHECK(state.deliver_expiry(confirm) == requeue);
        state.end_initiation();
        for (const auto expected : {requeue, requeue, signal})
            BOOST_CHECK(state.deliver_expiry(confirm) == expected);
    }
}

BOOST_AUTO_TEST_SUITE_END()
