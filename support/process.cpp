#include "support/process.hpp"

#include <absl/strings/str_split.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include <array>
#include <utility>

// Boost.Process 1.81 uses these without including them.
#include <boost/optional.hpp>
#include <boost/type_traits.hpp>

#define BOOST_PROCESS_USE_STD_FS
#include <boost/asio/io_context.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/write.hpp>
#include <boost/process/v2/process.hpp>
// It needs the one above.
#include <boost/process/v2/posix/vfork_launcher.hpp>

#include "support/error.hpp"
#include "support/output_log.hpp"
#include "support/process_tree.hpp"

namespace cfgsmith {
namespace {

namespace asio = boost::asio;
namespace launch = boost::process::v2;
using ErrorCode = boost::system::error_code;

// Deadlines can be brought forward and memory can grow, so waiting goes in slices.
constexpr std::chrono::milliseconds kSlice{40};

// It runs in the parent's memory, and so makes only system calls.
struct ChildSetup {
  int output;
  int channel;
  Process::Group group;

  // NOLINTBEGIN(readability-identifier-naming): the launcher finds these by name.
  ErrorCode on_setup(launch::posix::default_launcher& launcher, const std::filesystem::path&,
                     const char* const*) const {
    launcher.fd_whitelist.push_back(Process::kChannel);
    return {};
  }
  ErrorCode on_exec_setup(launch::posix::default_launcher&, const std::filesystem::path&,
                          const char* const*) const {
    if (group == Process::Group::Own) setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    const int spare = fcntl(channel, F_DUPFD_CLOEXEC, Process::kChannel + 1);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(spare, Process::kChannel);
    return {};
  }
  // The launcher would call exit(), and so run the parent's destructors.
  void on_exec_error(launch::posix::default_launcher&, const std::filesystem::path&,
                     const char* const*, const ErrorCode&) const {
    _exit(127);
  }
  // NOLINTEND(readability-identifier-naming)
};

// Both ends of a pipe or of a pair of sockets, closed unless they are taken.
struct Ends {
  std::array<int, 2> descriptors{-1, -1};

  ~Ends() { std::ranges::for_each(descriptors, close); }
  int takeOurs() { return std::exchange(descriptors[0], -1); }
  [[nodiscard]] int theirs() const { return descriptors[1]; }
};

}  // namespace

ProcessEnd ProcessEnd::of(int waitStatus) {
  return {WIFEXITED(waitStatus) ? WEXITSTATUS(waitStatus) : 0,
          WIFSIGNALED(waitStatus) ? WTERMSIG(waitStatus) : 0};
}

class Process::Running {
 public:
  Running(const std::filesystem::path& program, const std::vector<std::string>& arguments,
          Group group, std::optional<std::uint64_t> memoryLimit)
      : memoryLimit_(memoryLimit) {
    Ends pipe;
    Ends sockets;
    if (pipe2(pipe.descriptors.data(), O_CLOEXEC) != 0 ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.descriptors.data()) != 0)
      throw boost::system::system_error(errno, boost::system::system_category());
    // Nothing may use the context before this, as the child would set its reactor up anew.
    ErrorCode error;
    launch::posix::vfork_launcher launcher;
    child_.emplace(launcher(context_.get_executor(), error, program, arguments,
                            ChildSetup{pipe.theirs(), sockets.theirs(), group}));
    if (error && launcher.pid > 0) waitpid(launcher.pid, nullptr, 0);
    if (error) throw boost::system::system_error(error);
    output_.emplace(context_, pipe.takeOurs());
    channel_.emplace(context_, asio::local::stream_protocol(), sockets.takeOurs());
    child_->async_wait([this](ErrorCode, int) { exited_ = true; });
    readOutput();
    readChannel();
  }

  // The child's own destructor waits for it.
  ~Running() { kill(); }

  void send(std::string bytes) {
    const auto kept = std::make_shared<std::string>(std::move(bytes));
    asio::async_write(*channel_, asio::buffer(*kept), [kept](ErrorCode, std::size_t) {});
  }

  std::optional<std::string> receive(std::size_t count, const Deadline& deadline) {
    await([&] { return inbox_.size() >= count || channelClosed_; }, deadline);
    if (inbox_.size() < count) return std::nullopt;
    std::string bytes = inbox_.substr(0, count);
    inbox_.erase(0, count);
    return bytes;
  }

  void post(std::string bytes) {
    asio::post(context_, [this, bytes = std::move(bytes)] {
      outbox_ += bytes;
      wasPosted_ = true;
      if (writing_.empty()) writeOutbox();
    });
  }

  std::optional<std::string> receiveSome(const Deadline& deadline) {
    wasPosted_ = false;
    const bool woke =
        await([&] { return !inbox_.empty() || channelClosed_ || wasPosted_; }, deadline);
    if (inbox_.empty() && (channelClosed_ || (!woke && (exited_ || isOverMemory()))))
      return std::nullopt;
    return std::exchange(inbox_, {});
  }

  ProcessEnd finish(const Deadline& deadline) {
    ProcessEnd end;
    if (await([&] { return exited_; }, deadline)) {
      end = ProcessEnd::of(child_->native_exit_code());
    } else {
      (isOverMemory() ? end.outOfMemory : end.timedOut) = true;
    }
    kill();
    while (!exited_) context_.run_one();
    // What it left running may go on printing, so this takes no more than a pipe holds.
    for (int chunks = 0; chunks < 32 && context_.poll_one() > 0;) ++chunks;
    end.output = log.text();
    return end;
  }

  OutputLog log;
  std::uint64_t residentBytes = 0;

 private:
  using Chunk = std::array<char, 1 << 16>;

  [[nodiscard]] bool isOverMemory() const { return memoryLimit_ && residentBytes > *memoryLimit_; }

  template <class Condition>
  bool await(Condition holds, const Deadline& deadline) {
    while (!holds()) {
      if (memoryLimit_ && Clock::now() - measured_ >= kSlice) {
        residentBytes = residentBytesOfTree(child_->id());
        measured_ = Clock::now();
      }
      if (deadline.passed() || isOverMemory()) return false;
      const auto slice = std::min(kSlice, std::chrono::milliseconds(deadline.millisecondsLeft()));
      if (context_.run_one_for(slice) == 0 && exited_) return holds();
    }
    return true;
  }

  void writeOutbox() {
    writing_ = std::exchange(outbox_, {});
    if (writing_.empty()) return;
    asio::async_write(*channel_, asio::buffer(writing_),
                      [this](ErrorCode, std::size_t) { writeOutbox(); });
  }

  void readOutput() {
    output_->async_read_some(asio::buffer(outputChunk_), [this](ErrorCode error, std::size_t size) {
      log.append({outputChunk_.data(), size});
      if (!error) readOutput();
    });
  }

  void readChannel() {
    channel_->async_read_some(asio::buffer(channelChunk_),
                              [this](ErrorCode error, std::size_t size) {
                                inbox_.append(channelChunk_.data(), size);
                                channelClosed_ = error.failed();
                                if (!error) readChannel();
                              });
  }

  void kill() {
    if (std::exchange(killed_, true)) return;
    if (!exited_) killTree(child_->id());
    ::kill(-child_->id(), SIGKILL);
  }

  asio::io_context context_{1};
  std::optional<launch::process> child_;
  std::optional<asio::posix::stream_descriptor> output_;
  std::optional<asio::local::stream_protocol::socket> channel_;
  Chunk outputChunk_;
  Chunk channelChunk_;
  std::string inbox_;
  std::string outbox_;
  std::string writing_;
  bool wasPosted_ = false;
  bool channelClosed_ = false;
  bool exited_ = false;
  bool killed_ = false;
  std::optional<std::uint64_t> memoryLimit_;
  Clock::time_point measured_ = Clock::now();
};

Process::Process(const std::vector<std::string>& command, Group group,
                 std::optional<std::uint64_t> memoryLimit) {
  const auto program = findProgram(command.front());
  if (!program) throw InputError("cannot run {}: no such program", command.front());
  try {
    running_ = std::make_unique<Running>(*program, std::vector(command.begin() + 1, command.end()),
                                         group, memoryLimit);
  } catch (const boost::system::system_error& error) {
    throw InputError("cannot run {}: {}", command.front(), error.code().message());
  }
}

Process::~Process() = default;

void Process::send(std::string bytes) { running_->send(std::move(bytes)); }
std::optional<std::string> Process::receive(std::size_t count, const Deadline& deadline) {
  return running_->receive(count, deadline);
}
void Process::post(std::string bytes) { running_->post(std::move(bytes)); }
std::optional<std::string> Process::receiveSome(const Deadline& deadline) {
  return running_->receiveSome(deadline);
}
ProcessEnd Process::finish(const Deadline& deadline) { return running_->finish(deadline); }
std::uint64_t Process::residentBytes() const { return running_->residentBytes; }
std::string Process::output() const { return running_->log.text(); }
void Process::forgetOutput() { running_->log = {}; }

ProcessEnd runProcess(const std::vector<std::string>& command, const Deadline& deadline) {
  return Process(command).finish(deadline);
}

std::optional<std::filesystem::path> findProgram(const std::string& name) {
  const char* path = std::getenv("PATH");
  const bool searched = name.find('/') == std::string::npos && path != nullptr;
  for (const auto folder : absl::StrSplit(searched ? path : "", ':')) {
    const auto candidate = std::filesystem::path(std::string(folder)) / name;
    if (access(candidate.c_str(), X_OK) == 0 && is_regular_file(candidate))
      return absolute(candidate);
  }
  return std::nullopt;
}

}  // namespace cfgsmith
