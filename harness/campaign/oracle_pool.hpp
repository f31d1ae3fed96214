#pragma once

#include <tbb/parallel_for.h>

#include <deque>

#include "harness/campaign/options.hpp"

namespace cfgsmith {

// An oracle for each job.
class OraclePool {
 public:
  explicit OraclePool(const CampaignOptions& options) {
    for (int job = 0; job < options.jobs; ++job)
      oracles_.emplace_back(options.workers, options.targets, options.timeLimit);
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
        for (std::size_t index = 0; (index = next++) < count;) work(oracles_[oracle], index);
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
