#pragma once

// Lets fmt print `statistics`, in a program that has fmt. tickwheel's headers need none.
//
// fmt 9 formats a class only through a specialisation, which needs the primary template. So fmt's
// smallest header is included wherever it is found, unless spdlog's private copy of fmt may follow:
// the two have the same include guards.

#include <tickwheel/statistics.hpp>

#if !defined(FMT_VERSION) &&                                                                       \
    (defined(SPDLOG_FMT_EXTERNAL) || !__has_include(<spdlog/fmt/bundled/format.h>))
#if __has_include(<fmt/base.h>)
#include <fmt/base.h>
#elif __has_include(<fmt/core.h>)
#include <fmt/core.h>
#endif
#endif

#if defined(FMT_VERSION)

#include <algorithm>
#include <string>

template <>
struct fmt::formatter<tickwheel::statistics> {
    static constexpr auto parse(format_parse_context& context) { return context.begin(); }

    template <class Context>
    auto format(const tickwheel::statistics& value, Context& context) const
    {
        const std::string text = to_string(value);
        return std::copy(text.begin(), text.end(), context.out());
    }
};

#endif
