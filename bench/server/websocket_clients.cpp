// Plain system calls and ready-made frames, so that the clients are the same for every server.

#include "server/websocket_clients.hpp"

#include "measure/schedule.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <span>
#include <system_error>

#include <netinet/in.h>
#include <sched.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace bench {
namespace {

using namespace std::literals;

constexpr auto upgrade = "GET / HTTP/1.1\r\nHost: localhost\r\nConnection: upgrade\r\n"
                         "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
                         "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"sv;
constexpr auto ping = "\x89\0"sv;

// A client's frames carry a mask, which here is zero.
constexpr auto pong = "\x8a\x80\0\0\0\0"sv;
constexpr auto message = "\x81\x85\0\0\0\0Hello"sv;

constexpr auto message_interval = 10ms;

template <class Result>
Result checked(Result result)
{
    if (result < 0) {
        throw std::system_error(errno, std::generic_category(), "WebSocket clients");
    }
    return result;
}

void send_text(int socket, std::string_view text)
{
    checked(send(socket, text.data(), text.size(), MSG_NOSIGNAL));
}

/// Reads what has come, and answers a ping. The server's writes are too small to be split.
void receive(int socket)
{
    std::array<char, 512> data{};
    const auto size = static_cast<std::size_t>(checked(read(socket, data.data(), data.size())));
    if (size == 0) {
        throw std::runtime_error("closed by the server");
    }
    if (std::string_view(data.data(), size).find(ping) != std::string_view::npos) {
        send_text(socket, pong);
    }
}

/// The search for a free port is slow once half are taken, so the clients share several addresses.
int connect_to(const sockaddr_in& server, std::size_t index)
{
    const int client = checked(socket(AF_INET, SOCK_STREAM, 0));
    const int on = 1;
    checked(setsockopt(client, IPPROTO_IP, IP_BIND_ADDRESS_NO_PORT, &on, sizeof on));
    sockaddr_in own{};
    own.sin_family = AF_INET;
    own.sin_addr.s_addr = htonl(INADDR_LOOPBACK + static_cast<std::uint32_t>(index % 8));
    checked(bind(client, reinterpret_cast<const sockaddr*>(&own), sizeof own));
    checked(connect(client, reinterpret_cast<const sockaddr*>(&server), sizeof server));
    return client;
}

std::vector<int> connect_all(const sockaddr_in& server, std::size_t count)
{
    constexpr std::size_t under_way = 64; // Handshakes, which must fit in the server's backlog.
    std::vector<int> sockets;
    for (std::size_t i = 0; i < count + under_way; ++i) {
        if (i < count) {
            sockets.push_back(connect_to(server, i));
            send_text(sockets[i], upgrade);
        }
        if (i >= under_way) {
            receive(sockets[i - under_way]);
        }
    }
    return sockets;
}

[[noreturn]] void talk(const sockaddr_in& server, const work& job)
{
    const std::vector<int> sockets = connect_all(server, job.pending);
    const int poller = checked(epoll_create1(0));
    for (const int socket : sockets) {
        epoll_event readable{.events = EPOLLIN, .data = {.fd = socket}};
        checked(epoll_ctl(poller, EPOLL_CTL_ADD, socket, &readable));
    }

    schedule plan(job);
    std::array<epoll_event, batch> events{};
    for (time_point next = clock::now();; next += message_interval) {
        send_text(sockets[plan.index()], message);
        for (time_point now = clock::now(); now < next; now = clock::now()) {
            const auto wait =
                static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(next - now).count());
            const int ready = checked(epoll_wait(poller, events.data(), events.size(), wait));
            for (const epoll_event& event :
                 std::span(events).first(static_cast<std::size_t>(ready))) {
                receive(event.data.fd);
            }
        }
    }
}

/// Keeps this process on the core `core`, or off it.
void choose_cores(std::size_t core, bool on_it)
{
    cpu_set_t chosen{};
    if (on_it) {
        CPU_SET(core, &chosen);
    } else {
        sched_getaffinity(0, sizeof chosen, &chosen);
        CPU_CLR(core, &chosen);
    }
    sched_setaffinity(0, sizeof chosen, &chosen); // With no other core, this changes nothing.
}

pid_t start(int listener, const work& job)
{
    sockaddr_in server{};
    socklen_t size = sizeof server;
    checked(getsockname(listener, reinterpret_cast<sockaddr*>(&server), &size));

    const auto core = static_cast<std::size_t>(checked(sched_getcpu()));
    const pid_t child = checked(fork());
    choose_cores(core, child != 0);
    if (child != 0) {
        return child;
    }
    try {
        talk(server, job);
    } catch (const std::exception&) {
        shutdown(listener, SHUT_RDWR); // Fails a server that is still waiting to accept.
        _exit(1);
    }
}

} // namespace

websocket_clients::websocket_clients(int listener, const work& job) : child_(start(listener, job))
{}

websocket_clients::~websocket_clients()
{
    kill(child_, SIGKILL);
    waitpid(child_, nullptr, 0);
}

} // namespace bench
