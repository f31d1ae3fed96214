#include "harness/filing/finish.hpp"

#include "harness/filing/evidence.hpp"
#include "harness/filing/sightings.hpp"
#include "harness/reduce/module_reducer.hpp"

namespace cfgsmith {

Finding finish(Oracle& oracle, const TargetInfo& target, const std::vector<TargetInfo>& atHand,
               Finding finding, const Deadline& deadline) {
  finding = reduceModule(oracle, target, finding, deadline);
  // It is quick, and a finding is of little use without it.
  finding.evidence = gatherEvidence(oracle, target, finding, Deadline(oracle.stop));
  finding = compared(oracle, atHand, std::move(finding), deadline);
  finding.finished = !deadline.passed() && !target.health->isRetired();
  return finding;
}

}  // namespace cfgsmith
