#include "support/process.hpp"

#include <absl/strings/str_split.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <utility>

#include "support/error.hpp"

namespace cfgsmith {
namespace {

constexpr std::size_t kOutputKept = 1 << 16;

// posix_spawn cannot tie a child's life to its parent's, so this stands in for it. It runs in the
// parent's memory, and so makes only system calls.
[[noreturn]] void becomeChild(const char* program, char* const* arguments, int output, int channel,
                              Process::Group group, volatile int& failure) {
  if (group == Process::Group::Own) setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(fcntl(channel, F_DUPFD_CLOEXEC, Process::kChannel + 1), Process::kChannel);
  execv(program, arguments);
  failure = errno;
  _exit(127);
}

}  // namespace

Process::Process(const std::vector<std::string>& command, Group group) {
  const auto program = findProgram(command.front());
  if (!program) throw InputError("cannot run {}: no such program", command.front());
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);

  std::array<int, 2> sockets{};
  std::array<int, 2> pipe{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0 ||
      pipe2(pipe.data(), O_CLOEXEC) != 0) {
    throw InputError("cannot run {}: {}", command.front(), std::strerror(errno));
  }
  volatile int failure = 0;
  pid_ = vfork();  // NOLINT(clang-analyzer-security.insecureAPI.vfork)
  if (pid_ == 0)
    becomeChild(program->c_str(), arguments.data(), pipe[1], sockets[1], group, failure);
  if (pid_ < 0) failure = errno;
  close(sockets[1]);
  close(pipe[1]);
  channel_ = sockets[0];
  output_ = pipe[0];
  exited_ = static_cast<int>(syscall(SYS_pidfd_open, pid_, 0));
  if (failure == 0 && exited_ < 0) failure = errno;
  if (failure != 0) {
    release();
    throw InputError("cannot run {}: {}", command.front(), std::strerror(failure));
  }
}

Process::~Process() { release(); }

void Process::release() {
  stop();
  for (const int descriptor : {exited_, channel_, output_}) close(descriptor);
}

void Process::stop() {
  if (pid_ <= 0) return;
  kill(-pid_, SIGKILL);
  kill(pid_, SIGKILL);
  int status = 0;
  while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) continue;
  pid_ = 0;
  end_.exitCode = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
  end_.signal = WIFSIGNALED(status) && !end_.timedOut ? WTERMSIG(status) : 0;
}

bool Process::await(int descriptor, const Deadline& deadline) {
  std::array<pollfd, 2> watched{{{output_, POLLIN, 0}, {descriptor, POLLIN, 0}}};
  while (true) {
    // In slices, so that a deadline can be brought forward.
    constexpr int kSliceMilliseconds = 200;
    poll(watched.data(), watched.size(), std::min(deadline.millisecondsLeft(), kSliceMilliseconds));
    if (std::exchange(watched[0].revents, 0) != 0) {
      std::array<char, kOutputKept> chunk;  // NOLINT(cppcoreguidelines-pro-type-member-init)
      const ssize_t count = read(output_, chunk.data(), chunk.size());
      if (count == 0) watched[0].fd = -1;
      if (count > 0) end_.output.append(chunk.data(), static_cast<std::size_t>(count));
      if (end_.output.size() > 2 * kOutputKept)
        end_.output.erase(0, end_.output.size() - kOutputKept);
    }
    if (watched[1].revents != 0) return true;
    if (deadline.passed()) return false;
  }
}

bool Process::awaitChannel(const Deadline& deadline) { return await(channel_, deadline); }

ProcessEnd Process::finish(const Deadline& deadline) {
  end_.timedOut = !await(exited_, deadline);
  stop();
  return end_;
}

ProcessEnd runProcess(const std::vector<std::string>& command, const Deadline& deadline) {
  return Process(command).finish(deadline);
}

std::optional<std::filesystem::path> findProgram(const std::string& name) {
  const char* path = std::getenv("PATH");
  const bool searched = name.find('/') == std::string::npos && path != nullptr;
  for (const auto folder : absl::StrSplit(searched ? path : "", ':')) {
    const auto candidate = std::filesystem::path(std::string(folder)) / name;
    if (access(candidate.c_str(), X_OK) == 0 && !is_directory(candidate))
      return absolute(candidate);
  }
  return std::nullopt;
}

}  // namespace cfgsmith
