#pragma once

namespace tickwheel::detail {

/// Reports that `binary_name` uses `timer_name` without takeover, with the remedy, and exits.
[[noreturn]] void refuse_stock_timers(const char* binary_name, const char* timer_name) noexcept;

/// Refuses any loaded library that exports the vtable of the class with this mangled name. One
/// built with -fvisibility-inlines-hidden still does, though it hides the class's functions.
void refuse_library_with_vtable(const char* class_name, const char* timer_name) noexcept;

} // namespace tickwheel::detail
