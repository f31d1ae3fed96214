#include "harness/filing/sightings.hpp"

#include "harness/filing/blame.hpp"

namespace cfgsmith {
namespace {

bool isToBeTriedOn(const Finding& finding, const TargetInfo& target) {
  return target.name != finding.target && !target.health->isRetired() &&
         target.isValidator() == finding.skeletal;
}

Verdict glance(Oracle& oracle, TargetInfo target, Finding guest, std::vector<std::string> passes) {
  if (passes.empty()) passes = {"-O"};
  if (!target.description.capabilities.takesPasses) passes.clear();
  guest.job.passes = std::move(passes);
  // Another's test must not retire a target, unless it resets a real device.
  if (!target.description.hardware && !isRemote(target.name))
    target.health = std::make_shared<Health>();
  PreparedCase prepared(guest);
  return oracle.look(
      target, prepared,
      guest.fault.kind == FaultKind::Hang ? oracle.patienceFor(target, kFirstLookPatience) : 1);
}

}  // namespace

std::optional<std::string> riskOf(const Finding& finding, const TargetInfo& target) {
  const bool isHarmless = finding.fault.kind != FaultKind::Hang &&
                          finding.fault.circumstance == Fault::Circumstance::None;
  if (isHarmless || (!target.description.hardware && !isRemote(target.name))) return std::nullopt;
  return "it might hang or lose the device";
}

Replay glimpse(Oracle& oracle, const TargetInfo& target, const Finding& guest,
               const Finding& sought) {
  using enum Replay::Result;
  if (auto risk = riskOf(guest, target)) return {NotRun, Skip{std::move(*risk)}};
  const Verdict verdict = glance(oracle, target, guest, sought.job.passes);
  const Replay::Result result = resultOf(sought, verdict);
  if ((result == Passes || result == FailsOtherwise) && isReducedBeyondRecipe(guest)) {
    Finding unreduced = guest;
    unreduced.job = PreparedCase(guest.source).testJob();
    const Verdict second = glance(oracle, target, std::move(unreduced), sought.job.passes);
    if (resultOf(sought, second) == StillFails) return {StillFails, second, true};
  }
  if (result == Passes && guest.flaky)
    return {NotRun, Inconclusive{"one pass says little of a flaky fault"}};
  return {result, verdict};
}

Sighting sightingOf(const TargetInfo& target, const Replay& replay) {
  const Fault* const fault = replay.verdict.fault();
  const bool isUnsure = fault != nullptr && fault->circumstance == Fault::Circumstance::ShortWait;
  return {target.name, target.description.version, replay.result,
          replay.verdict.summary() + (isUnsure ? " (after a short wait)" : "") +
              (replay.isOfRecipe ? " (only before its instructions were reduced)" : "")};
}

const Sighting* sightingOn(const Finding& finding, const TargetInfo& target) {
  const auto found = std::ranges::find_if(finding.sightings, [&](const Sighting& sighting) {
    return sighting.target == target.name && sighting.version == target.description.version;
  });
  return found == finding.sightings.end() ? nullptr : &*found;
}

bool hasBeenCompared(const Finding& finding, const std::vector<TargetInfo>& atHand) {
  return std::ranges::none_of(atHand, [&](const TargetInfo& target) {
    return isToBeTriedOn(finding, target) && sightingOn(finding, target) == nullptr;
  });
}

Finding compared(Oracle& oracle, const std::vector<TargetInfo>& atHand, Finding finding,
                 const Deadline& deadline) {
  std::vector<TargetInfo> others = atHand;
  std::erase_if(others, [&](const TargetInfo& other) { return !isToBeTriedOn(finding, other); });
  if (!finding.skeletal && !isOptimiser(finding.target) && !deadline.passed() &&
      std::ranges::none_of(others, isOptimiser, &TargetInfo::name))
    others.append_range(tryTarget("spirv-opt", oracle.setup(), deadline));
  std::vector<Opinion> opinions;
  for (const TargetInfo& other : others) {
    if (!deadline.passed()) opinions.push_back({&other, glimpse(oracle, other, finding, finding)});
  }
  std::string blame = blameFor(oracle, finding, opinions, deadline);
  if (deadline.passed()) return finding;
  finding.blame = std::move(blame);
  finding.sightings.clear();
  for (const auto& [other, replay] : opinions)
    finding.sightings.push_back(sightingOf(*other, replay));
  return finding;
}

}  // namespace cfgsmith
