#include "harness/triage/old_builds.hpp"

#include <format>
#include <ranges>

#include "harness/filing/sightings.hpp"
#include "harness/oracle/health_check.hpp"
#include "harness/triage/grouping.hpp"
#include "support/error.hpp"

namespace cfgsmith {
namespace {

constexpr std::string_view kOldBuild = "the baseline's build";

// It would differ only by chance.
bool isVeryBuild(const TargetInfo& old, const TargetInfo& target) {
  return old.name == target.name || (isPinnedByBuild(old) && buildOf(old) == buildOf(target));
}

Replay replayIfSound(Oracle& oracle, const TargetInfo& old, const Finding& finding) {
  if (auto risk = riskOf(finding, old)) return {Replay::Result::NotRun, Skip{std::move(*risk)}};
  // A build that fails everything says nothing of this bug. It may be a target too, and stays one.
  TargetInfo probed = old;
  probed.health = std::make_shared<Health>();
  checkHealth(oracle, probed);
  return replay(oracle, probed, finding);
}

}  // namespace

OldBuilds pairOldBuilds(const std::vector<std::string>& names,
                        const std::vector<TargetInfo>& targets, const WorkerSetup& setup) {
  const auto isOneCommand = [](const TargetInfo& target) { return isCommand(target.name); };
  auto commands = targets | std::views::filter(isOneCommand);
  auto command = commands.begin();
  OldBuilds builds;
  for (const TargetInfo& old : openTargets(names, setup)) {
    if (old.health->isRetired())
      throw InputError("--baseline-target {}: {}", old.name, old.health->reason());
    std::vector<const TargetInfo*> heirs;
    if (isOneCommand(old) && command != commands.end()) heirs.push_back(&*command++);
    for (const TargetInfo& target : targets) {
      if (!isOneCommand(old) && target.id().product == old.id().product) heirs.push_back(&target);
    }
    // A target that could not be started has no product, and the campaign will say why.
    const auto isRetired = [](const TargetInfo& target) { return target.health->isRetired(); };
    if (heirs.empty() && std::ranges::none_of(targets, isRetired)) {
      throw InputError("--baseline-target {}: no target is another build of it ({})", old.name,
                       old.description.version);
    }
    for (const TargetInfo* heir : heirs) {
      std::vector<TargetInfo>& ofHeir = builds[heir->name];
      if (!isVeryBuild(old, *heir)) ofHeir.push_back(old);
    }
  }
  if (command != commands.begin() && command != commands.end())
    throw InputError("--baseline-target: name one command for each command: target, in order");
  return builds;
}

std::vector<TargetInfo> survivingBuilds(const TargetInfo& target,
                                        const std::vector<TargetInfo>& targets,
                                        const CampaignState& baseline, const WorkerSetup& setup,
                                        const Deadline& stop) {
  std::vector<std::string> replaced;
  std::vector<std::string> kept;
  for (const auto& [name, record] : baseline.targets) {
    if (!record.asked || TargetId::of(name, record.version).product != target.id().product)
      continue;
    // Then it is tonight's build, or has been overwritten by it.
    if (name == target.name) return {};
    (std::ranges::contains(targets, name, &TargetInfo::name) ? kept : replaced).push_back(name);
  }
  std::vector<TargetInfo> builds;
  for (const std::string& name : replaced.empty() ? kept : replaced) {
    if (isShellCommand(name)) continue;
    const TargetRecord& record = baseline.targets.at(name);
    for (TargetInfo& old : tryTarget(name, setup, stop)) {
      if (old.name != name || old.description.version != record.version ||
          (!record.build.empty() && buildOf(old) != record.build))
        continue;
      if (isVeryBuild(old, target)) return {};
      builds.push_back(std::move(old));
    }
  }
  return builds;
}

bool awaitsOldBuild(const Group& group, const Finding& finding) {
  return !group.inBaseline && std::ranges::none_of(finding.sightings, [](const Sighting& seen) {
    return seen.detail.starts_with(kOldBuild) && seen.result != Sighting::Result::NotRun;
  });
}

std::vector<Sighting> tryOnOldBuilds(Oracle& oracle, const std::vector<TargetInfo>& builds,
                                     const Finding& finding) {
  using enum Sighting::Result;
  std::vector<Sighting> sightings;
  for (const TargetInfo& old : builds) {
    Sighting& seen = sightings.emplace_back(sightingOf(old, replayIfSound(oracle, old, finding)));
    seen.detail = seen.result == Passes       ? std::format("{} does not have this bug", kOldBuild)
                  : seen.result == StillFails ? std::format("{} has this bug too", kOldBuild)
                                              : std::format("{}: {}", kOldBuild, seen.detail);
  }
  return sightings;
}

void concludeOldBuilds(const Store& store, Group& group, Finding finding,
                       const std::vector<Sighting>& sightings) {
  if (sightings.empty()) return;
  const auto passed = [](const Sighting& seen) { return seen.result == Sighting::Result::Passes; };
  if (std::ranges::all_of(sightings, passed)) group.standing = Standing::Regression;
  std::erase_if(finding.sightings, [&](const Sighting& seen) {
    return std::ranges::contains(sightings, seen.target, &Sighting::target);
  });
  finding.sightings.append_range(sightings);
  saveGroup(store, group, std::move(finding));
}

}  // namespace cfgsmith
