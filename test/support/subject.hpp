// Every kind of timer behind one interface, so that a rule is written once and compiled once.
#pragma once

#include "support/scene.hpp"

namespace tickwheel::test {

enum class kind { steady_timer, system_timer, deadline, ticker, after, every, sleep, timeout };

namespace kinds {

using enum kind;

inline constexpr std::array all{steady_timer, system_timer, deadline, ticker,
                                after,        every,        sleep,    timeout};
inline constexpr std::array operations{steady_timer, system_timer, deadline,
                                       ticker,       sleep,        timeout};
/// Those that accept a steady `time_point`.
inline constexpr std::array absolute{steady_timer, deadline, ticker, after, sleep, timeout};
inline constexpr std::array timers{steady_timer, system_timer};
/// Those that never deliver a stale expiry.
inline constexpr std::array handles{deadline, ticker, after, every};
inline constexpr std::array waitable_handles{deadline, ticker};
inline constexpr std::array objects{steady_timer, system_timer, deadline, ticker, after, every};

} // namespace kinds

/// One armed timer with one waiter. A task's run, and a time limit's `timed_out`, count as success.
class subject {
public:
    subject(scene& where, kind chosen, duration delay);
    subject(scene& where, kind chosen, time_point when);
    subject(const subject&) = delete;
    subject& operator=(const subject&) = delete;
    ~subject() = default;

    /// Starts another wait, which becomes the current one. A task just gets a fresh outcome.
    outcome& wait();

    /// Cancels in the kind's own way, and returns whether that was in time.
    bool stop();

    /// Only for `kinds::objects`. A `basic_timer`, whose reset aborts, waits again.
    bool reset(duration delay);

    /// Move-constructs the object elsewhere, and assigns it back.
    void move_away_and_back();

    void destroy();

    outcome& operator*() const { return *current_; }
    outcome* operator->() const { return current_; }

    [[nodiscard]] assertion_result expired_at(duration when) const;

    /// For the real clock, on which the exact time is not known.
    [[nodiscard]] assertion_result expired_no_sooner_than(duration earliest) const;

    /// The wait was aborted at `when`, or the task has not run.
    [[nodiscard]] assertion_result withdrawn_at(duration when) const;

private:
    template <class Function>
    void visit(Function f);

    std::function<bool()> callback();

    scene& scene_;
    kind kind_;
    outcome* current_ = nullptr;
    std::optional<steady_timer> steady_;
    std::optional<system_timer> system_;
    std::optional<deadline> deadline_;
    std::optional<ticker> ticker_;
    std::optional<task> task_;
    std::optional<asio::steady_timer> limited_; // never expires
};

void for_each_kind(std::span<const kind> chosen, const std::function<void(kind)>& test);

} // namespace tickwheel::test

/// A scene test that also runs once for each `kind what` in `chosen_kinds`.
#define TICKWHEEL_KIND_TEST(name, chosen_kinds)                                                    \
    struct name##_scene : scene {                                                                  \
        using scene::scene;                                                                        \
        void body(kind what);                                                                      \
    };                                                                                             \
    BOOST_AUTO_TEST_CASE(name)                                                                     \
    {                                                                                              \
        for_each_style([](style chosen) {                                                          \
            for_each_kind(chosen_kinds, [&](kind what) { name##_scene(chosen).body(what); });      \
        });                                                                                        \
    }                                                                                              \
    void name##_scene::body(kind what)
