#pragma once

#include "harness/oracle/oracle.hpp"
#include "harness/triage/resolution.hpp"
#include "harness/triage/task.hpp"

namespace cfgsmith {

// What triage knew at one moment, and the work that any thread can do from that.
class TriageSnapshot {
 public:
  TriageSnapshot(const std::vector<TargetInfo>& targets, std::vector<Group> groups,
                 std::vector<bool> beenSlow)
      : targets_(targets), groups_(std::move(groups)), beenSlow_(std::move(beenSlow)) {}

  // The wait for a test's first run.
  [[nodiscard]] double patienceFor(Oracle& oracle, std::size_t target, const CaseTags& tags) const;
  [[nodiscard]] Resolution perform(Oracle& oracle, const TriageTask& task,
                                   const Deadline& deadline) const;

 private:
  const std::vector<TargetInfo>& targets_;
  std::vector<Group> groups_;
  std::vector<bool> beenSlow_;  // By target: a short wait ran out on a test that does not hang.
};

}  // namespace cfgsmith
