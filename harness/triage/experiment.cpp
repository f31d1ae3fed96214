#include "harness/triage/experiment.hpp"

namespace cfgsmith {

Reaction Experiment::operator()(const Case& candidate) {
  PreparedCase prepared(candidate);
  Verdict verdict;
  for (int tries = 0; tries < triesToPass && verdict.passed(); ++tries, ++runs)
    verdict = oracle_.look(target_, prepared, patience_);
  wasCutShort |= verdict.wasCutShort();
  if (verdict.failsLike(symptom_)) return Reaction::Fails;
  if (verdict.rulesOut(symptom_.kind)) {
    passing.push_back(CaseTags::of(candidate));
    return Reaction::Passes;
  }
  const auto isAlike = [&](const Finding& other) { return verdict.failsLike(other.fault); };
  if (verdict.fault() != nullptr && std::ranges::none_of(otherFaults, isAlike)) {
    otherFaults.push_back(prepared.findingOn(target_, *verdict.fault()));
    otherFaults.back().earlier = oracle_.takeJobsBeforeDeath(target_);
  }
  return Reaction::Unclear;
}

}  // namespace cfgsmith
