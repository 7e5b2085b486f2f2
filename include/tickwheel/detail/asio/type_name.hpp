#pragma once

// Required. Most initiations are private or nested classes, which can be recognised only by their
// names. Each header that recognises one asserts the match against the real type, which
// `initiation_probe` obtains.

#include <tickwheel/detail/asio/names.hpp>

#include TICKWHEEL_ASIO_HEADER(async_result.hpp)

#include <string_view>
#include <type_traits>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

class type_name {
public:
    template <class T>
    static constexpr type_name of() noexcept
    {
        // Compilers and their options differ in the text, but not by the type in its position.
        return type_name(get_signature<T>().substr(get_signature<double>().find("double")));
    }

    /// Whether it is Asio's class or template `name`, or a member of that.
    [[nodiscard]] constexpr bool is_within(std::string_view name) const noexcept
    {
        const std::string_view head = text_.substr(0, text_.find_first_of("<>;]"));
        return head.find("asio::") != std::string_view::npos && head.ends_with(name);
    }

    [[nodiscard]] constexpr type_name first_argument() const noexcept
    {
        return type_name(text_.substr(text_.find('<') + 1));
    }

private:
    constexpr explicit type_name(std::string_view text) noexcept : text_(text) {}

    template <class T>
    static constexpr std::string_view get_signature() noexcept
    {
#if defined(__GNUC__)
        return __PRETTY_FUNCTION__;
#else
        return __FUNCSIG__;
#endif
    }

    std::string_view text_;
};

/// The initiation that one of Asio's token adapters wraps, as `type`; otherwise `void`.
template <class Initiation>
struct adapted_initiation : std::type_identity<void> {};

template <template <class> class Wrapper, class Inner>
    requires(type_name::of<Wrapper<Inner>>().is_within("::async_result"))
struct adapted_initiation<Wrapper<Inner>> : std::type_identity<Inner> {};

/// A completion token for unevaluated calls, which then return `type_identity` of the initiation.
struct initiation_probe {};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION

template <class Signature>
class TICKWHEEL_ASIO_NAMESPACE::async_result<tickwheel::detail::initiation_probe, Signature> {
public:
    template <class Initiation, class... Arguments>
    static std::type_identity<std::decay_t<Initiation>>
    initiate(Initiation&&, tickwheel::detail::initiation_probe, Arguments&&...) noexcept
    {
        return {};
    }
};
