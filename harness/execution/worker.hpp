#pragma once

#include "emit/test.hpp"
#include "runner/protocol.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace cfgsmith {

inline constexpr std::uint64_t kDefaultMemoryLimit = std::uint64_t{2} << 30;

struct WorkerSetup {
  // It serves when run as `program worker TARGET FOLDER`.
  std::filesystem::path program = "/proc/self/exe";
  std::filesystem::path scratchParent = std::filesystem::temp_directory_path();
  std::uint64_t memoryLimit = kDefaultMemoryLimit;  // For a worker and all that it starts.
};

// A target in a process of its own, which is started again whenever it crashes or hangs.
class Worker {
 public:
  Worker(std::string target, WorkerSetup setup);

  // Throws an InputError if the target cannot be set up.
  Description description(const Deadline& stop = {});
  // With `nameFrames`, a crash takes longer and tells more.
  Outcome run(const Job& job, Seconds timeLimit, const Deadline& stop = {},
              bool nameFrames = false);

  [[nodiscard]] bool isRunning() const { return process_.has_value(); }
  // The next job gets a fresh process.
  void restart() { process_.reset(); }
  // The jobs that the process had finished, if the last one was the end of it.
  std::vector<Job> takeJobsBeforeDeath();
  // Of the last job, and a moving average over those that it finished.
  [[nodiscard]] Seconds lastTime() const { return lastTime_; }
  [[nodiscard]] Seconds usualTime() const { return usualTime_; }
  // What the target printed during the last job.
  [[nodiscard]] std::string chatter() const { return process_ ? process_->output() : ""; }

 private:
  [[nodiscard]] bool isWornOut() const;
  Outcome start(const Deadline& stop);
  // The next message but for stages. If there is none, it is the outcome of the process's end.
  Message awaitReply(const Deadline& deadline);

  std::string target_;
  WorkerSetup setup_;
  ScratchFolder scratch_;
  std::optional<Process> process_;
  bool namesFrames_ = false;
  std::vector<Job> finished_;
  std::size_t finishedBytes_ = 0;
  Clock::time_point started_;
  Seconds lastTime_{};
  Seconds usualTime_{};
};

}  // namespace cfgsmith
