#pragma once

#include "harness/execution/endpoint.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace cfgsmith {

// A target in a process on this machine.
class Worker : public Endpoint {
 public:
  Worker(std::string target, WorkerSetup setup);

  Description description(const Deadline& stop = {}) override;
  Outcome run(const Job& job, Seconds timeLimit, const Deadline& stop = {},
              bool confirming = false) override;

  [[nodiscard]] bool isRunning() const override { return process_.has_value(); }
  void restart() override { process_.reset(); }
  void noteResets(std::uint64_t resets) override;
  std::vector<Job> takeJobsBeforeDeath() override;

  // What the target printed during the last job.
  [[nodiscard]] std::string chatter() const { return process_ ? process_->output() : ""; }
  // How many its driver offered at the last start, even if that failed. 0 if it never said.
  [[nodiscard]] std::uint32_t devices() const { return devices_; }

 private:
  Outcome start(const Deadline& stop);
  // The next answer. If there is none, it is the outcome of the process's end.
  Message awaitReply(const Deadline& deadline);

  std::string target_;
  WorkerSetup setup_;
  ScratchFolder scratch_;
  std::optional<Process> process_;
  ProcessHistory history_;
  std::uint32_t devices_ = 0;
  std::uint64_t resets_ = 0;
};

}  // namespace cfgsmith
