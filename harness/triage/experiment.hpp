#pragma once

#include "harness/oracle/oracle.hpp"

namespace cfgsmith {

enum class Reaction : std::uint8_t {
  Fails,  // With the symptom in question.
  Passes,
  Unclear,  // It was skipped, or failed in another way that may have hidden this one.
};

using TryCase = std::function<Reaction(const Case&)>;

// Tries cases on a target, to see which show one symptom.
class Experiment {
 public:
  Experiment(Oracle& oracle, const TargetInfo& target, Fault symptom, double patience)
      : oracle_(oracle), target_(target), symptom_(std::move(symptom)), patience_(patience) {}

  Reaction operator()(const Case& candidate);

  int triesToPass = 1;  // More, for a fault that strikes by chance.
  std::size_t runs = 0;
  bool wasCutShort = false;
  std::vector<CaseTags> passing;     // Of each case that passed.
  std::vector<Finding> otherFaults;  // The first of each other symptom.

 private:
  Oracle& oracle_;
  const TargetInfo& target_;
  Fault symptom_;
  double patience_;
};

}  // namespace cfgsmith
