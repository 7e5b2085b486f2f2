#include "harness/process.hpp"

#include "measure/worker.hpp"

#include <array>
#include <cerrno>
#include <memory>
#include <system_error>
#include <utility>

#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace bench {
namespace {

double milliseconds(timeval time)
{
    return (static_cast<double>(time.tv_sec) * 1e3) + (static_cast<double>(time.tv_usec) / 1e3);
}

/// A running program, whose standard input and output are one socket to this one.
class child {
public:
    explicit child(std::vector<std::string> command) : program_(command.front())
    {
        std::vector<char*> arguments;
        arguments.reserve(command.size() + 1);
        for (std::string& argument : command) {
            arguments.push_back(argument.data());
        }
        arguments.push_back(nullptr);

        std::array<int, 2> ends{};
        if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
            throw std::system_error(errno, std::generic_category(), "socketpair");
        }
        socket_ = ends[0];
        posix_spawn_file_actions_t actions{};
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
        const int error =
            posix_spawn(&id_, arguments[0], &actions, nullptr, arguments.data(), environ);
        posix_spawn_file_actions_destroy(&actions);
        close(ends[1]);
        if (error != 0) {
            close(socket_);
            throw std::system_error(error, std::generic_category(), program_);
        }
    }

    child(const child&) = delete;
    child& operator=(const child&) = delete;

    ~child()
    {
        close(socket_);
        if (id_ != 0) {
            waitpid(id_, nullptr, 0);
        }
    }

    /// Sends an empty line, and returns the answer, which ends with one. Null if the program ends.
    std::optional<std::string> ask()
    {
        send(socket_, "\n", 1, MSG_NOSIGNAL);
        while (!output_.ends_with("\n\n")) {
            if (!read_some()) {
                return std::nullopt;
            }
        }
        return std::exchange(output_, {});
    }

    finished_process finish()
    {
        shutdown(socket_, SHUT_WR);
        while (read_some()) {
        }
        int status = 0;
        rusage usage{};
        if (wait4(std::exchange(id_, 0), &status, 0, &usage) < 0 || !WIFEXITED(status) ||
            (WEXITSTATUS(status) != 0 && WEXITSTATUS(status) != worker_skipped)) {
            throw std::runtime_error(program_ + " failed");
        }
        return {WEXITSTATUS(status), std::move(output_),
                milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime)};
    }

private:
    bool read_some()
    {
        std::array<char, 4096> buffer{};
        const ssize_t size = read(socket_, buffer.data(), buffer.size());
        output_.append(buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0)));
        return size > 0;
    }

    std::string program_;
    std::string output_;
    pid_t id_ = 0;
    int socket_ = -1;
};

std::vector<std::string> worker_command(const std::string& program, const std::string& workload,
                                        work job)
{
    const auto path = sibling(program);
    if (!exists(path)) {
        throw unavailable{"it was not found when the benchmark was configured"};
    }
    job.name = workload;
    auto command = to_arguments(job);
    command.insert(command.begin(), path);
    return command;
}

sample sample_from(const finished_process& finished)
{
    if (finished.status == worker_skipped) {
        throw unavailable{finished.output};
    }
    return parse_sample(finished.output);
}

} // namespace

finished_process run_process(std::vector<std::string> command)
{
    return child(std::move(command)).finish();
}

std::filesystem::path sibling(const std::string& name)
{
    return std::filesystem::read_symlink("/proc/self/exe").replace_filename(name);
}

side worker(std::string name, const std::string& program, const std::string& workload)
{
    return {std::move(name), [=](const work& job) {
                return sample_from(run_process(worker_command(program, workload, job)));
            }};
}

side resident_worker(std::string name, const std::string& program, const std::string& workload)
{
    const auto running = std::make_shared<std::unique_ptr<child>>();
    return {std::move(name), [=](const work& job) {
                if (!*running) {
                    *running = std::make_unique<child>(worker_command(program, workload, job));
                }
                if (const auto answer = (*running)->ask()) {
                    return parse_sample(*answer);
                }
                return sample_from(std::exchange(*running, nullptr)->finish());
            }};
}

std::vector<side> with_peers(std::vector<side> sides, const std::string& workload)
{
    sides.push_back(worker("libev", "peer_libev", workload));
    sides.push_back(worker("Go", "peer_go", workload));
    sides.push_back(worker("folly", "peer_folly", workload));
    return sides;
}

} // namespace bench
