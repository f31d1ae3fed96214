#include "harness/filing/whole_reduction.hpp"

#include "harness/filing/finish.hpp"
#include "harness/triage/investigation.hpp"

namespace cfgsmith {
namespace {

std::optional<Finding> withGraphsReduced(Oracle& oracle, const TargetInfo& target, Case recipe,
                                         const Finding& failure, const Deadline& deadline) {
  recipe.passes = failure.job.passes;
  PreparedCase prepared(recipe);
  Suspect suspect{.finding = prepared.findingOn(target, failure.fault), .confirmed = true};
  suspect.finding.earlier = failure.earlier;
  // Otherwise it would be looked into as a flaky one.
  if (!failure.flaky && !oracle.confirm(target, prepared, failure.earlier).failsLike(failure.fault))
    return std::nullopt;
  Resolution resolution = investigate(oracle, target, suspect, {}, true, deadline);
  auto* const found = resolution.as<Resolution::Found>();
  if (found == nullptr || !found->finding.fault.resembles(failure.fault)) return std::nullopt;
  return std::move(found->finding);
}

}  // namespace

Finding reduceWhole(Oracle& oracle, const TargetInfo& target, const std::vector<TargetInfo>& atHand,
                    const Finding& failure, const Case* recipe, const Deadline& deadline) {
  const auto sizeOf = [](const Finding& finding) {
    return instructionsOf(finding.job.test.module).size();
  };
  std::optional<Finding> generated;
  if (recipe != nullptr) generated = withGraphsReduced(oracle, target, *recipe, failure, deadline);
  if (!generated) return finish(oracle, target, atHand, failure, deadline);
  Finding finished = finish(oracle, target, atHand, *generated, deadline);
  if (sizeOf(finished) <= sizeOf(failure)) return finished;
  // The stored test came from this recipe too, so it keeps what has been learnt of that.
  Finding stored = failure;
  stored.source = generated->source;
  stored.trigger = generated->trigger;
  stored.isGenerated = true;
  return finish(oracle, target, atHand, std::move(stored), deadline);
}

}  // namespace cfgsmith
