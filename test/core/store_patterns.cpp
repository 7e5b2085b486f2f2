#include "checked_store.hpp"

#include <tickwheel/detail/core/alarm.hpp>

#include <boost/test/unit_test.hpp>

#include <random>
#include <vector>

using namespace tickwheel::detail::core;

namespace {

constexpr instant microsecond = 1000;
constexpr instant second = 1'000'000'000;

} // namespace

BOOST_AUTO_TEST_SUITE(store_patterns)

BOOST_AUTO_TEST_CASE(every_boundary_is_met_exactly)
{
    for (unsigned level = 0; level <= wheel::levels; ++level) {
        for (const instant slots : {1, 2, 31, 32, 33, 63, 64, 65}) {
            for (const instant start : {instant{0}, instant{-1}, instant{123'456'789}}) {
                checked_store subject(start);
                inspector::make_wheel(subject.store());
                std::vector<test_entry> entries(3);
                const instant edge = start + (slots << wheel::shift(level));
                for (std::size_t i = 0; i != 3; ++i)
                    subject.arm(entries[i], edge - 1 + static_cast<instant>(i));
                for (const instant expected : {edge - 1, edge, edge + 1}) {
                    subject.check();
                    BOOST_REQUIRE_EQUAL(subject.alarm, expected);
                    BOOST_REQUIRE_EQUAL(subject.visit(expected), 1U);
                }
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(an_entry_moved_to_just_before_its_slot_leaves_it)
{
    for (unsigned level = 0; level != wheel::levels; ++level) {
        checked_store subject(0);
        inspector::make_wheel(subject.store());
        test_entry moved;
        const instant edge = instant{40} << wheel::shift(level);
        subject.arm(moved, edge);
        subject.arm(moved, edge - 1);
        subject.check();
        BOOST_REQUIRE_EQUAL(subject.visit(edge - 1), 1U);
    }
}

BOOST_AUTO_TEST_CASE(only_a_timer_with_company_is_held_back)
{
    constexpr instant resolution = 100 * microsecond;
    for (const instant gap : {resolution, resolution + 1}) {
        checked_store subject(0, resolution);
        std::vector<test_entry> entries(2);
        subject.arm(entries[0], second);
        subject.arm(entries[1], second + gap);
        subject.visit(1);
        BOOST_TEST(subject.alarm == (gap <= resolution ? second + resolution : second));
    }
}

BOOST_AUTO_TEST_CASE(cancelled_entries_ask_for_no_visit)
{
    checked_store subject(0);
    std::vector<test_entry> entries(1000);
    for (test_entry& e : entries)
        subject.arm(e, second);
    for (test_entry& e : entries)
        subject.disarm(e);
    subject.visit(1);
    BOOST_TEST(subject.alarm == never);
}

BOOST_AUTO_TEST_CASE(crowded_slots_are_cascaded_before_they_fall_due)
{
    checked_store subject(0);
    std::vector<test_entry> entries(20'000);
    std::mt19937_64 random(1);
    for (test_entry& e : entries)
        subject.arm(e, (60 * second) + static_cast<instant>(random() % (second / 10)));

    while (!subject.empty()) {
        const instant next = std::max(subject.now, subject.alarm);
        BOOST_REQUIRE(inspector::largest_slot_until(subject.store(), next) <= wheel::crowd);
        BOOST_REQUIRE(inspector::heap_size(subject.store()) <= wheel::crowd);
        subject.visit(next);
    }
}

BOOST_AUTO_TEST_CASE(equal_deadlines_bypass_the_heap)
{
    checked_store subject(0);
    inspector::make_wheel(subject.store());
    std::vector<test_entry> entries(5000);
    for (test_entry& e : entries)
        subject.arm(e, second);
    BOOST_TEST(subject.store().front(second) == entries.data());
    BOOST_TEST(inspector::heap_size(subject.store()) == 0U);
    BOOST_TEST(subject.visit(second) == entries.size());
}

BOOST_AUTO_TEST_CASE(the_heap_gives_its_memory_back)
{
    checked_store subject(0);
    std::vector<test_entry> entries(5000);
    instant when = 0;
    for (test_entry& e : entries)
        subject.arm(e, --when);
    BOOST_TEST(inspector::heap_is_grown(subject.store()));
    subject.visit(0);
    BOOST_TEST(!inspector::heap_is_grown(subject.store()));
}

BOOST_AUTO_TEST_CASE(the_wheel_comes_with_the_first_timer_too_many)
{
    checked_store subject(0);
    std::vector<test_entry> entries(store::few + 1);
    for (test_entry& e : entries) {
        BOOST_TEST(!inspector::has_wheel(subject.store()));
        subject.arm(e, second);
    }
    BOOST_TEST(inspector::has_wheel(subject.store()));
    BOOST_TEST(subject.visit(second) == entries.size());
}

BOOST_AUTO_TEST_CASE(a_late_visit_stays_within_its_budget)
{
    for (const bool floating : {false, true}) {
        checked_store subject(0);
        std::vector<test_entry> entries(10'000, test_entry(floating));
        for (test_entry& e : entries)
            subject.arm(e, 40 * second);
        for (test_entry& e : entries)
            floating ? subject.float_later(e, 400 * second) : subject.arm(e, 400 * second);
        int visits = 0;
        for (; subject.alarm <= 50 * second; ++visits) {
            BOOST_REQUIRE_EQUAL(subject.visit(50 * second, step_budget(500)), 0U);
            subject.check();
        }
        BOOST_TEST(visits >= 10'000 / (500 + static_cast<int>(wheel::crowd)));
        BOOST_TEST(visits <= 20);
    }
}

BOOST_AUTO_TEST_CASE(any_reaches_every_armed_entry_once)
{
    checked_store subject(0);
    std::vector<test_entry> entries(64);
    for (std::size_t i = 0; i != entries.size(); ++i)
        subject.arm(entries[i], i == 63 ? never : instant{1} << i);
    for (std::size_t i = 0; i != entries.size(); i += 2)
        subject.disarm(entries[i]);
    while (entry* const e = subject.store().any()) {
        BOOST_REQUIRE(subject.is_armed(static_cast<test_entry&>(*e)));
        subject.erase(static_cast<test_entry&>(*e));
    }
    BOOST_TEST(subject.empty());
}

BOOST_AUTO_TEST_CASE(an_alarm_is_shared_only_by_timers_not_yet_due)
{
    class alarm subject;
    subject.set(1000);
    BOOST_TEST(!subject.bring_forward(950, 0, 50));
    BOOST_TEST(subject.time() == 1000);
    BOOST_TEST(subject.bring_forward(949, 0, 50));
    BOOST_TEST(subject.time() == 949);
    BOOST_TEST(subject.bring_forward(940, 940, 50));
    BOOST_TEST(subject.time() == 940);
}

BOOST_AUTO_TEST_CASE(ever_earlier_deadlines_seldom_move_the_alarm)
{
    class alarm subject;
    int moves = 0;
    for (instant when = 1000 * second; when > 0; when -= second / 100) {
        moves += subject.bring_forward(when, 0, 0) ? 1 : 0;
        BOOST_REQUIRE(subject.time() <= when);
    }
    BOOST_TEST(moves < 50);
}

BOOST_AUTO_TEST_SUITE_END()
