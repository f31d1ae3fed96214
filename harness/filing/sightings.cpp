#include "harness/filing/sightings.hpp"

#include "harness/filing/blame.hpp"

namespace cfgsmith {
namespace {

bool isToBeTriedOn(const Finding& finding, const TargetInfo& target) {
  return target.name != finding.target && !target.health->isRetired() &&
         target.isValidator() == finding.skeletal;
}

Replay glimpse(Oracle& oracle, const TargetInfo& target, const Finding& finding,
               const std::vector<std::string>& passes) {
  if (auto risk = riskOf(finding, target)) return {Replay::Result::NotRun, Skip{std::move(*risk)}};
  const Verdict verdict = glance(oracle, target, finding, passes);
  const Replay::Result result = resultOf(finding, verdict);
  if (result == Replay::Result::Passes && finding.flaky)
    return {Replay::Result::NotRun, Inconclusive{"one pass says little of a flaky fault"}};
  return {result, verdict};
}

}  // namespace

std::optional<std::string> riskOf(const Finding& finding, const TargetInfo& target) {
  const bool isHarmless = finding.fault.kind != FaultKind::Hang &&
                          finding.fault.circumstance == Fault::Circumstance::None;
  if (isHarmless || (!target.description.hardware && !isRemote(target.name))) return std::nullopt;
  return "it might hang or lose the device";
}

Verdict glance(Oracle& oracle, const TargetInfo& target, const Finding& finding,
               const std::vector<std::string>& passes) {
  Finding guest = finding;
  guest.job.passes.clear();
  if (target.description.capabilities.takesPasses) guest.job.passes = passes;
  // Another's test must not retire a target, unless it resets a real device.
  TargetInfo host = target;
  if (!host.description.hardware && !isRemote(host.name)) host.health = std::make_shared<Health>();
  PreparedCase prepared(guest);
  return oracle.look(
      host, prepared,
      finding.fault.kind == FaultKind::Hang ? oracle.patienceFor(host, kFirstLookPatience) : 1);
}

Sighting sightingOf(const TargetInfo& target, const Replay& replay) {
  const Fault* const fault = replay.verdict.fault();
  const bool isUnsure = fault != nullptr && fault->circumstance == Fault::Circumstance::ShortWait;
  return {target.name, target.description.version, replay.result,
          replay.verdict.summary() + (isUnsure ? " (after a short wait)" : "")};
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
  // A driver that has spirv-opt in it runs its performance passes.
  const std::vector<std::string> passes =
      finding.job.passes.empty() ? std::vector<std::string>{"-O"} : finding.job.passes;
  std::vector<Opinion> opinions;
  for (const TargetInfo& other : others) {
    if (!deadline.passed()) opinions.push_back({&other, glimpse(oracle, other, finding, passes)});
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
