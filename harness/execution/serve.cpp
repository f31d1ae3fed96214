#include "harness/execution/serve.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

#include "harness/execution/crash_handler.hpp"
#include "harness/targets/target.hpp"
#include "runner/protocol.hpp"
#include "support/process.hpp"
#include "support/process_tree.hpp"

namespace cfgsmith {
namespace {

void prepareWorker() {
  // The campaign has died: take along whatever the target started.
  std::signal(SIGTERM, [](int) { kill(0, SIGKILL); });
  adoptOrphans();
  const rlimit noCores{};
  setrlimit(RLIMIT_CORE, &noCores);
  // A cache would skip the compiler under test, and the campaign already fills the cores.
  setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
  setenv("__GL_SHADER_DISK_CACHE", "0", 1);
  setenv("LP_NUM_THREADS", "1", 0);
  printStackOnCrash();
}

}  // namespace

void serve(const std::string& target, const std::filesystem::path& scratch) {
  prepareWorker();
  std::FILE* const requests = fdopen(Process::kChannel, "r");
  std::FILE* const replies = fdopen(fcntl(Process::kChannel, F_DUPFD_CLOEXEC, 0), "w");
  if (requests == nullptr || replies == nullptr) _exit(1);
  const auto send = [&](const Message& message) {
    const std::string frame = frameOf(message);
    std::fflush(stdout);
    std::fwrite(frame.data(), 1, frame.size(), replies);
    std::fflush(replies);
  };
  const ByteSource source = [&](std::size_t count) {
    std::string bytes(count, '\0');
    return std::fread(bytes.data(), 1, count, requests) == count ? std::optional(std::move(bytes))
                                                                 : std::nullopt;
  };
  try {
    const std::unique_ptr<Target> running = makeTarget(target, scratch);
    running->announce = send;
    send(Outcome());
    while (const std::optional<Message> request = readMessage(source)) {
      if (const auto* job = std::get_if<Job>(&*request)) send(running->run(*job));
      if (const auto* names = std::get_if<NameFrames>(&*request)) nameFramesOnCrash(names->wanted);
      if (std::holds_alternative<DescribeYourself>(*request)) send(running->describe());
    }
  } catch (const std::runtime_error& error) {
    send(Outcome{Outcome::Status::Unavailable, error.what()});
  }
  _exit(0);
}

}  // namespace cfgsmith
