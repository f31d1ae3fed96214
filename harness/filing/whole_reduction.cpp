#include "harness/filing/whole_reduction.hpp"

#include "harness/filing/finish.hpp"
#include "harness/triage/investigation.hpp"

namespace cfgsmith {
namespace {

std::optional<Finding> withGraphsReduced(Oracle& oracle, const TargetInfo& target,
                                         const Finding& origin, const Finding& failure,
                                         const Deadline& deadline) {
  Case recipe = origin.source;
  recipe.passes = failure.job.passes;
  PreparedCase prepared(recipe);
  Suspect suspect{.finding = prepared.findingOn(target, failure.fault), .confirmed = true};
  suspect.finding.earlier = failure.earlier;
  // Otherwise it would be looked into as a flaky one.
  if (!failure.flaky && !oracle.confirm(target, prepared, failure.earlier).failsLike(failure.fault))
    return std::nullopt;
  Resolution resolution = investigate(oracle, target, suspect, {}, true, deadline);
  auto* const found = resolution.as<Resolution::Found>();
  const bool isAlike = found != nullptr && found->finding.fault.resembles(failure.fault);
  const bool wasMeasured = origin.trigger.isMeasured() && recipe == origin.source &&
                           origin.targetId().product == target.id().product &&
                           origin.fault.resembles(failure.fault);
  if (!deadline.passed() || !wasMeasured)
    return isAlike ? std::optional(std::move(found->finding)) : std::nullopt;
  // There was no time to measure the trigger again, so the earlier measure stands.
  suspect.finding.trigger = origin.trigger;
  suspect.finding.flaky = origin.flaky;
  return suspect.finding;
}

}  // namespace

Finding reduceWhole(Oracle& oracle, const TargetInfo& target, const std::vector<TargetInfo>& atHand,
                    const Finding& failure, const Finding* origin, const Deadline& deadline) {
  const auto sizeOf = [](const Finding& finding) {
    return instructionsOf(finding.job.test.module).size();
  };
  std::optional<Finding> generated;
  if (origin != nullptr) generated = withGraphsReduced(oracle, target, *origin, failure, deadline);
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
