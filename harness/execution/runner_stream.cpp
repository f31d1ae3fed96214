#include "harness/execution/runner_stream.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "harness/targets/signature.hpp"
#include "support/text.hpp"

namespace cfgsmith {

RunnerStream::RunnerStream(const std::string& command, std::uint64_t memoryLimit)
    : memoryLimit_(memoryLimit),
      process_({"/bin/sh", "-c",
                fmt::format("exec <&{0} >&{0} {0}<&-; {1}", Process::kChannel, command)},
               Process::Group::Own, memoryLimit) {}

void RunnerStream::send(std::string_view frames) {
  process_.post(absl::StrJoin(encoder_.linesOf(frames), ""));
}

void RunnerStream::notePrinting(const std::string& text) {
  const std::size_t crash = text.find(kCrashNotice);
  printed_.append(std::string_view(text).substr(0, crash));
  if (crash != std::string::npos) crash_ = firstLine(text.substr(crash + kCrashNotice.size()));
  timedOut_ |= text.find(kTimeoutNotice) != std::string::npos;
}

bool RunnerStream::awaitText(const std::function<bool()>& givesUp) {
  constexpr Seconds kSlice{0.1};
  while (unread_.empty()) {
    gaveUp_ = givesUp();
    std::optional<std::string> text;
    if (!gaveUp_) text = process_.receiveSome(Deadline(kSlice));
    if (!text) return false;
    unread_ = received_ = std::move(*text);
  }
  return true;
}

std::optional<Message> RunnerStream::receive(const std::function<bool()>& givesUp) {
  return readMessage([&](std::size_t count) {
    std::optional<std::string> bytes;
    while (!(bytes = decoder_.take(count)) && decoder_.error().empty() && !crash_ && !timedOut_) {
      if (unread_.empty() && !awaitText(givesUp)) break;
      // A line at a time, or what the next job printed could be forgotten with this one's.
      const std::string_view line =
          unread_.substr(0, std::min(unread_.find('\n'), unread_.size() - 1) + 1);
      unread_.remove_prefix(line.size());
      notePrinting(decoder_.feed(line));
    }
    return bytes;
  });
}

Outcome RunnerStream::end() {
  // If the runner did not say why it ended, the command may.
  const bool isSettled = gaveUp_ || timedOut_ || crash_;
  const ProcessEnd end = process_.finish(Deadline(Seconds(isSettled ? 0 : 0.5)));
  notePrinting(decoder_.feed("\n"));
  const std::string output(absl::StripAsciiWhitespace(end.output + printed_.text()));
  if (end.outOfMemory) return memoryOutcome(memoryLimit_);
  if (timedOut_) return timeoutOutcome();
  if (crash_) return crashOutcome(*crash_, output);
  const std::string how = !decoder_.error().empty() ? decoder_.error()
                          : gaveUp_                 ? "the runner fell silent"
                          : end.timedOut            ? "the runner's answers stopped"
                          : end.signal != 0
                              ? fmt::format("the command ended on signal {}", end.signal)
                              : fmt::format("the command ended with status {}", end.exitCode);
  // A sanitizer, or an abort under Wine, ends the runner with a cause and no notice.
  const std::string name = "the link dropped";
  const std::string signature = crashOutcome(name, output).signature;
  return {Outcome::Status::LinkDropped, output.empty() ? how : how + ": " + excerptOf(output),
          signature.empty() ? name : signature};
}

void RunnerStream::forgetOutput() {
  process_.forgetOutput();
  printed_ = {};
}

}  // namespace cfgsmith
