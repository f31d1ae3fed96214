// cfgsmith-runner: serves one Vulkan device over standard input and output.
#include <charconv>
#include <cstdio>
#include <deque>

#include "runner/driver_settings.hpp"
#include "runner/program/watchdog.hpp"
#include "runner/serve.hpp"
#include "runner/vulkan_runner.hpp"

namespace cfgsmith::runner {
namespace {

constexpr const char* kUsage =
    "Usage: cfgsmith-runner [--device N]\n"
    "Serves a Vulkan device, the first by default, over standard input and output, for\n"
    "  cfgsmith fuzz --target 'remote:COMMAND'\n"
    "It ends when its input does.\n";

// For opening the device, and for a link that has died without closing.
constexpr std::chrono::minutes kLongestQuiet{5};

// Read on a thread of their own, so that the end of the input is seen even while a driver hangs.
class Requests {
 public:
  // It must never be destroyed.
  Requests() {
    std::thread([this] { read(); }).detach();
  }

  Message next() {
    std::unique_lock lock(mutex_);
    arrived_.wait(lock, [&] { return !queue_.empty(); });
    Message message = std::move(queue_.front());
    queue_.pop_front();
    return message;
  }

 private:
  void read() {
    LineDecoder decoder(Direction::ToRunner);
    const ByteSource source = [&](std::size_t count) {
      std::optional<std::string> bytes;
      while (!(bytes = decoder.take(count)) && decoder.error().empty()) {
        const std::string text = receiveText();
        if (text.empty()) endProcess(0);
        decoder.feed(text);
      }
      return bytes;
    };
    while (std::optional<Message> message = readMessage(source)) {
      const std::lock_guard lock(mutex_);
      queue_.push_back(std::move(*message));
      arrived_.notify_one();
    }
    std::fprintf(stderr, "cfgsmith-runner: %s\n",
                 decoder.error().empty() ? "a request was garbled" : decoder.error().c_str());
    std::fflush(stderr);
    endProcess(2);
  }

  std::mutex mutex_;
  std::condition_variable arrived_;
  std::deque<Message> queue_;
};

[[noreturn]] void serveDevice(std::uint32_t device) {
  claimStandardStreams();
  configureDrivers();
  reportCrashes();
  Watchdog watchdog(kLongestQuiet);
  Requests requests;
  std::chrono::milliseconds timeLimit = kLongestQuiet;
  const auto receive = [&] {
    Message request = requests.next();
    if (const auto* limit = std::get_if<TimeLimit>(&request))
      timeLimit = std::chrono::milliseconds(limit->milliseconds);
    if (std::holds_alternative<Job>(request)) watchdog.allow(timeLimit);
    return request;
  };
  LineEncoder encoder(Direction::FromRunner);
  const auto send = [&](const Message& message) {
    if (std::holds_alternative<Outcome>(message)) watchdog.allow(kLongestQuiet);
    for (const std::string& line : encoder.linesOf(frameOf(message))) sendText(line);
  };
  serveTarget([&] { return makeVulkanRunner(device, [](std::uint32_t) {}); }, receive, send);
  endProcess(2);
}

std::optional<std::uint32_t> deviceIn(const std::vector<std::string_view>& arguments) {
  if (arguments.empty()) return 0;
  if (arguments.size() != 2 || arguments[0] != "--device") return std::nullopt;
  std::uint32_t device = 0;
  const char* const end = std::to_address(arguments[1].end());
  const auto [stop, error] = std::from_chars(std::to_address(arguments[1].begin()), end, device);
  return stop == end && error == std::errc() ? std::optional(device) : std::nullopt;
}

}  // namespace
}  // namespace cfgsmith::runner

int main(int argc, char** argv) {
  using namespace cfgsmith::runner;
  const std::vector<std::string_view> arguments(argv + 1, argv + argc);
  const std::string_view only = arguments.size() == 1 ? arguments[0] : "";
  if (only == "--help" || only == "-h") {
    std::fputs(kUsage, stdout);
    return 0;
  }
  if (only == "--version") {
    std::printf("cfgsmith-runner, protocol %d\n", cfgsmith::kProtocolVersion);
    return 0;
  }
  if (const std::optional<std::uint32_t> device = deviceIn(arguments)) serveDevice(*device);
  std::fprintf(stderr, "cfgsmith-runner: its only option is --device, with a number from 0\n%s",
               kUsage);
  return 2;
}
