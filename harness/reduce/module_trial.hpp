#pragma once

#include <absl/container/flat_hash_set.h>

#include <deque>

#include "harness/oracle/oracle.hpp"
#include "spirv/interpreter/audit.hpp"

namespace cfgsmith {

// Decides whether an edited test may take the place of a finding's: it must be valid, be defined,
// bring in nothing that could be another bug's trigger, and fail in the same way.
class ModuleTrial {
 public:
  ModuleTrial(Oracle& oracle, const TargetInfo& target, const Finding& original, double patience,
              const Deadline& deadline);

  // Its expected result need only have the right size.
  bool offer(Job job);

  [[nodiscard]] const Finding& best() const { return taken_.back(); }
  // The original, and then each test that was taken.
  [[nodiscard]] const std::deque<Finding>& taken() const { return taken_; }
  // Of the best test. It is empty if that is only compiled.
  [[nodiscard]] const Audit& run() const { return run_; }
  [[nodiscard]] bool isOver() const { return wasCutShort_ || deadline_.passed(); }
  // If the original is not valid, as a validator's finding need not be, no edit can be checked.
  [[nodiscard]] bool startedValid() const { return startedValid_; }

 private:
  [[nodiscard]] bool isValid(Finding& candidate);
  [[nodiscard]] bool takeGraphs(Finding& candidate) const;
  [[nodiscard]] bool isDefined(const Test& test, const Audit& run) const;

  Oracle& oracle_;
  const TargetInfo& target_;
  const Finding& original_;
  double patience_;
  const Deadline& deadline_;
  std::deque<Finding> taken_;
  Audit run_;
  bool startedValid_ = false;
  bool mayBeLoose_ = false;
  std::uint32_t longestPath_ = 0;
  bool keepsSubject_ = false;
  TraitSet allowedTraits_;
  absl::flat_hash_set<std::uint64_t> tried_;
  bool wasCutShort_ = false;
};

}  // namespace cfgsmith
