#include "harness/execution/serve.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

#include "harness/execution/crash_handler.hpp"
#include "harness/targets/target.hpp"
#include "runner/driver_settings.hpp"
#include "runner/serve.hpp"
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
  configureDrivers();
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
  const auto receive = [&] { return readMessage(source); };
  const auto onDevices = [&](std::uint32_t devices) { send(DeviceCount{devices}); };
  serveTarget([&] { return makeTarget(target, scratch, onDevices); }, receive, send);
  _exit(0);
}

}  // namespace cfgsmith
