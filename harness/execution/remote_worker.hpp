#pragma once

#include "harness/execution/link.hpp"

namespace cfgsmith {

// The link that several threads share, replaced when it has ended, worn out, or seen a reset.
class SharedLink {
 public:
  std::shared_ptr<Link> current(const std::string& command, std::uint64_t memoryLimit,
                                std::uint64_t resets);

 private:
  std::mutex mutex_;
  std::shared_ptr<Link> link_;
  std::uint64_t resets_ = 0;
};

// One thread's way to a `remote:` target.
class RemoteWorker : public Endpoint {
 public:
  // With a `version`, a runner that serves anything else is unavailable.
  RemoteWorker(const std::string& target, const WorkerSetup& setup, SharedLink& shared,
               std::optional<std::string> version = {});

  Description description(const Deadline& stop = {}) override;
  Outcome run(const Job& job, Seconds timeLimit, const Deadline& stop = {},
              bool confirming = false) override;

  [[nodiscard]] bool isRunning() const override { return isRunning_; }
  void restart() override { own_.reset(); }
  void noteResets(std::uint64_t resets) override;
  std::vector<Job> takeJobsBeforeDeath() override { return std::exchange(earlier_, {}); }

 private:
  std::shared_ptr<Link> linkFor(bool confirming);

  std::string command_;
  std::uint64_t memoryLimit_;
  SharedLink& shared_;
  std::optional<std::string> version_;
  std::shared_ptr<Link> own_;
  std::vector<Job> earlier_;
  std::uint64_t resets_ = 0;
  bool isRunning_ = false;
};

// Why a target that has been started again is not the one under test.
std::string changeOfVersion(const std::string& before, const std::string& now);

}  // namespace cfgsmith
