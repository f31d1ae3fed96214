#pragma once

#include "harness/execution/endpoint.hpp"
#include "runner/text_lines.hpp"
#include "support/output_log.hpp"
#include "support/process.hpp"

namespace cfgsmith {

// A shell command that starts cfgsmith-runner, seen as messages in and out.
class RunnerStream {
 public:
  // Throws an InputError if the shell cannot be started.
  RunnerStream(const std::string& command, std::uint64_t memoryLimit);

  // Another thread may call this, one at a time.
  void send(std::string_view frames);
  // Nothing once the runner or the link has ended, or `givesUp`, which is asked now and then.
  std::optional<Message> receive(const std::function<bool()>& givesUp);
  // What came of the job that was running when `receive` gave nothing: a crash or a hang if the
  // runner said so, and otherwise a dropped link.
  Outcome end();

  [[nodiscard]] std::uint64_t residentBytes() const { return process_.residentBytes(); }
  [[nodiscard]] bool wasGarbled() const { return !decoder_.error().empty(); }
  void forgetOutput();

 private:
  bool awaitText(const std::function<bool()>& givesUp);
  void notePrinting(const std::string& text);

  std::uint64_t memoryLimit_;
  Process process_;
  LineEncoder encoder_{Direction::ToRunner};
  LineDecoder decoder_{Direction::FromRunner};
  std::string received_;
  std::string_view unread_;  // The end of that.
  OutputLog printed_;        // Among the frames.
  std::optional<std::string> crash_;
  bool timedOut_ = false;
  bool gaveUp_ = false;
};

}  // namespace cfgsmith
