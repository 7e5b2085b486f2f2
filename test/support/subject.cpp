#include "support/subject.hpp"

namespace tickwheel::test {

subject::subject(scene& where, kind chosen, duration delay) : scene_(where), kind_(chosen)
{
    switch (kind_) {
    case kind::steady_timer:
        steady_.emplace(where.ex, delay);
        break;
    case kind::system_timer:
        system_.emplace(where.ex, std::chrono::ceil<system_timer::duration>(delay));
        break;
    case kind::deadline:
        deadline_.emplace(where.ex, delay);
        break;
    case kind::ticker:
        ticker_.emplace(where.ex, delay);
        break;
    case kind::after:
        task_ = after(where.handler_executor, delay, [run = callback()] { run(); });
        break;
    case kind::every:
        task_ = every(where.handler_executor, delay, callback());
        break;
    case kind::sleep:
        current_ = &where.launch(
            [&](auto token) { return async_sleep(where.ex, delay, std::move(token)); });
        return;
    case kind::timeout:
        limited_.emplace(where.ex, time_point::max());
        current_ = &where.launch(
            [&](auto token) { return limited_->async_wait(timeout(delay, std::move(token))); });
        return;
    }
    wait();
}

subject::subject(scene& where, kind chosen, time_point when) : scene_(where), kind_(chosen)
{
    switch (kind_) {
    case kind::steady_timer:
        steady_.emplace(where.ex, when);
        break;
    case kind::deadline:
        deadline_.emplace(where.ex, when);
        break;
    case kind::ticker:
        ticker_.emplace(where.ex, when, 1h, missed_ticks::burst);
        break;
    case kind::after:
        task_ = at(where.handler_executor, when, [run = callback()] { run(); });
        break;
    case kind::sleep:
        current_ = &where.launch(
            [&](auto token) { return async_sleep_until(where.ex, when, std::move(token)); });
        return;
    case kind::timeout:
        limited_.emplace(where.ex, time_point::max());
        current_ = &where.launch(
            [&](auto token) { return limited_->async_wait(timeout_at(when, std::move(token))); });
        return;
    case kind::system_timer:
    case kind::every:
        throw std::logic_error("this kind takes no time_point");
    }
    wait();
}

template <class Function>
void subject::visit(Function f)
{
    std::apply([&](auto&... object) { ((object ? f(*object) : void()), ...); },
               std::tie(steady_, system_, deadline_, ticker_, task_));
}

std::function<bool()> subject::callback()
{
    return [this] {
        BOOST_TEST_REQUIRE(current_ != nullptr, "ran inside the call that made it");
        scene_.record(*current_, success);
        return false;
    };
}

outcome& subject::wait()
{
    visit([this]<class Object>(Object& object) {
        if constexpr (std::is_same_v<Object, task>)
            current_ = scene_.expect().result;
        else
            current_ = &scene_.wait(object);
    });
    return *current_;
}

bool subject::stop()
{
    bool in_time = current_->calls == 0;
    if (kind_ == kind::sleep)
        current_->signal.emit(asio::cancellation_type::terminal);
    if (limited_)
        in_time = limited_->cancel() != 0;
    visit([&](auto& object) {
        if constexpr (requires { object.stop(); })
            in_time = object.stop();
        else
            in_time = object.cancel() != 0;
    });
    return in_time;
}

bool subject::reset(duration delay)
{
    bool in_time = false;
    visit([&]<class Object>(Object& object) {
        if constexpr (requires { object.stop(); }) {
            in_time = object.reset(delay);
        } else {
            in_time =
                object.expires_after(std::chrono::ceil<typename Object::duration>(delay)) != 0;
            wait();
        }
    });
    return in_time;
}

void subject::move_away_and_back()
{
    visit([](auto& object) {
        auto elsewhere = std::move(object);
        object = std::move(elsewhere);
    });
}

void subject::destroy()
{
    std::apply([](auto&... object) { (object.reset(), ...); },
               std::tie(steady_, system_, deadline_, ticker_, task_, limited_));
}

assertion_result subject::expired_at(duration when) const
{
    return current_->ended(kind_ == kind::timeout ? timed_out : success, when);
}

assertion_result subject::expired_no_sooner_than(duration earliest) const
{
    return expired_at(std::max(earliest, current_->time));
}

assertion_result subject::withdrawn_at(duration when) const
{
    const bool is_task = kind_ == kind::after || kind_ == kind::every;
    return is_task ? current_->pending() : current_->aborted_at(when);
}

void for_each_kind(std::span<const kind> chosen, const std::function<void(kind)>& test)
{
    static constexpr std::array names{"steady_timer", "system_timer", "deadline", "ticker",
                                      "after",        "every",        "sleep",    "timeout"};
    for (const kind what : chosen) {
        BOOST_TEST_INFO_SCOPE("kind " << names.at(static_cast<std::size_t>(what)));
        test(what);
    }
}

} // namespace tickwheel::test
