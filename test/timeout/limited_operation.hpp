#pragma once

#include "support/scene.hpp"
#include "timeout/manual_operation.hpp"

namespace tickwheel::test {

/// A manual operation that is started in a scene's style, under `timeout(limit..., token)`.
class limited_operation : public manual_operation<error_code> {
public:
    template <class... Limit>
    explicit limited_operation(scene& where, Limit&&... limit)
        : manual_operation(where.ex),
          result(where.launch([&](auto token) {
              return start(timeout(std::forward<Limit>(limit)..., std::move(token)));
          })),
          scene_(where)
    {}

    /// Ends the operation with `error`, and returns what its handler was given.
    error_code end_with(error_code error)
    {
        finish(error);
        scene_.poll();
        BOOST_TEST(result.calls == 1);
        return result.error;
    }

    outcome& result;

private:
    scene& scene_;
};

/// One type for every test's action, so that `timeout` is compiled once for them.
inline auto calling(std::function<void()> action)
{
    return on_expiry(std::move(action));
}

} // namespace tickwheel::test
