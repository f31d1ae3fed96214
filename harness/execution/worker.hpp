#pragma once

#include "harness/targets/target.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace cfgsmith {

struct WorkerSetup {
  std::filesystem::path program =
      "/proc/self/exe";  // Serves when run as `program worker TARGET FOLDER`.
  std::filesystem::path scratchParent = std::filesystem::temp_directory_path();
};

// A target in a process of its own, which is started again whenever it crashes or hangs.
class Worker {
 public:
  Worker(std::string target, WorkerSetup setup);

  // Both throw an InputError if the target cannot be set up.
  Description description();
  Outcome run(const Job& job, Seconds timeLimit, const Deadline& stop = {});

  // The next job gets a fresh process.
  void retire() { process_.reset(); }
  // A moving average over the jobs that it finished.
  [[nodiscard]] Seconds usualTime() const { return usualTime_; }
  // What the target printed during the last job.
  [[nodiscard]] std::string chatter() const { return process_ ? process_->output() : ""; }

 private:
  void start();
  template <class Reply>
  Reply setUpReply();
  Outcome postMortem(const ProcessEnd& end) const;

  std::string target_;
  WorkerSetup setup_;
  ScratchFolder scratch_;
  std::optional<Process> process_;

  Clock::time_point started_;
  Seconds usualTime_{};
};

// The worker's side. It never returns.
[[noreturn]] void serve(const std::string& name, const std::filesystem::path& scratch);

}  // namespace cfgsmith
