#include "harness/oracle/health_check.hpp"

namespace cfgsmith {

const Case& trivialCase() {
  static const Case kCase{Recipe::of(Graph{0, {Block()}}, {}, {}, 0), {"-O"}};
  return kCase;
}

Verdict checkHealth(Oracle& oracle, const TargetInfo& target) {
  PreparedCase prepared(trivialCase());
  Verdict verdict = oracle.look(target, prepared);
  if (!verdict.passed()) verdict = oracle.confirm(target, prepared);
  // A flaky bug may strike twice, and unlike a hang costs little to try again.
  if (verdict.fault() != nullptr && verdict.fault()->kind != FaultKind::Hang)
    verdict = oracle.confirm(target, prepared);
  if (verdict.wasSkippedAs(Skip::Cause::Unavailable)) {
    target.health->retire(verdict.as<Skip>()->reason);
  } else if (!verdict.passed() && !verdict.wasCutShort()) {
    target.health->retire("it did not pass a trivial test (" + verdict.summary() + ")");
  }
  return verdict;
}

}  // namespace cfgsmith
