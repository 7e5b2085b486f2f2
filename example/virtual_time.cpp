// Tests a half-hour idle timeout without sleeping, and without changing the class under test.

#include "check.hpp"

#include <tickwheel/deadline.hpp>
#include <tickwheel/now.hpp>
#include <tickwheel/virtual_time.hpp>

#include <boost/asio/io_context.hpp>

#include <atomic>
#include <chrono>
#include <memory>

namespace {

namespace asio = boost::asio;
using boost::system::error_code;
using namespace std::chrono_literals;

class login {
public:
    explicit login(asio::io_context& ioc) : idle_(ioc, 30min)
    {
        // ~deadline does not wait for a handler on another thread, so it must not rely on `this`.
        idle_.async_wait([expired = expired_](error_code error) {
            if (!error)
                *expired = true;
        });
    }

    bool touch() { return idle_.extend(30min); }
    [[nodiscard]] bool expired() const { return *expired_; }

private:
    tickwheel::deadline idle_;
    std::shared_ptr<std::atomic<bool>> expired_ = std::make_shared<std::atomic<bool>>(false);
};

void step_by_step()
{
    asio::io_context ioc;
    tickwheel::virtual_time time(ioc);
    login user(ioc);

    time.advance(29min);
    user.touch();
    time.advance(30min - 1ns);
    example::expect(!user.expired(), "activity keeps a login alive");
    time.advance(1ns);
    example::expect(user.expired(), "it expires on the nanosecond");

    example::expect(!user.touch(), "activity after that comes too late");
}

void to_the_end()
{
    asio::io_context ioc;
    tickwheel::virtual_time time(ioc);
    const tickwheel::time_point start = tickwheel::now(ioc);
    login user(ioc);

    time.run();
    example::expect(user.expired() && tickwheel::now(ioc) - start == 30min,
                    "run jumps to the deadline");
}

void run()
{
    step_by_step();
    to_the_end();
}

} // namespace

int main()
{
    return example::exit_code_of(run);
}
