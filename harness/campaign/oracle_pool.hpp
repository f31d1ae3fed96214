#pragma once

#include <tbb/parallel_for.h>

#include <deque>

#include "harness/campaign/options.hpp"

namespace cfgsmith {

// An oracle for each thread. A job has one, or one for each test that a link keeps in flight.
class OraclePool {
 public:
  static int threadsFor(const CampaignOptions& options) {
    constexpr int kTestsInFlight = 8;
    // TBB gives a small machine no more.
    constexpr int kMostThreads = 256;
    const bool hasLink = std::ranges::any_of(options.targets, isRemote, &TargetInfo::name);
    return options.jobs *
           (hasLink ? std::clamp(kMostThreads / options.jobs, 1, kTestsInFlight) : 1);
  }

  explicit OraclePool(const CampaignOptions& options) {
    std::vector<std::shared_ptr<Lane>> lanes(static_cast<std::size_t>(options.jobs));
    for (std::shared_ptr<Lane>& lane : lanes) lane = std::make_shared<Lane>();
    while (std::ssize(oracles_) < threadsFor(options)) {
      oracles_.emplace_back(options.workers, options.targets, options.timeLimit,
                            lanes[oracles_.size() % lanes.size()]);
    }
  }

  void stopAt(const Deadline& deadline) {
    for (Oracle& oracle : oracles_) oracle.stop = deadline;
  }

  // Calls work(oracle, index). Each oracle takes the next index, so those begun are a prefix.
  template <class Work>
  void forEach(std::size_t count, Work work) {
    std::atomic<std::size_t> next = 0;
    tbb::parallel_for(std::size_t{0}, oracles_.size(), [&](std::size_t oracle) {
      try {
        for (std::size_t index = 0; index < count;) {
          const std::lock_guard turn(oracles_[oracle].turn);
          if ((index = next++) < count) work(oracles_[oracle], index);
        }
      } catch (...) {
        next = count;
        throw;
      }
    });
  }

 private:
  std::deque<Oracle> oracles_;
};

}  // namespace cfgsmith
