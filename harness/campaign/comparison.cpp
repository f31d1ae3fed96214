#include "harness/campaign/comparison.hpp"

#include "harness/triage/grouping.hpp"
#include "harness/triage/links.hpp"

namespace cfgsmith {
namespace {

std::vector<LiveFinding> liveFindings(const Store& store, const std::vector<TargetInfo>& targets) {
  std::vector<LiveFinding> live;
  for (const Group& group : store.state.groups) {
    const TargetInfo* const target = targetInService(targets, group.target);
    auto finding = target != nullptr && isFailing(group) ? findingOf(store, group) : std::nullopt;
    if (!finding) continue;
    finding->trigger = group.trigger;
    live.push_back({group.folder, target, std::move(*finding)});
  }
  return live;
}

void findRegressions(Store& store, OraclePool& oracles, const CampaignOptions& options,
                     std::vector<LiveFinding> due) {
  std::erase_if(due, [&](const LiveFinding& live) {
    return !awaitsOldBuild(*store.state.groupNamed(live.group), live.finding);
  });
  OldBuilds builds = options.baselineTargets;
  oracles.forEach(1, [&](const Oracle& oracle, std::size_t) {
    for (const LiveFinding& live : due) {
      if (builds.contains(live.target->name)) continue;
      builds[live.target->name] = survivingBuilds(
          *live.target, options.targets, options.baseline->state, options.workers, oracle.stop);
    }
  });
  std::vector<std::vector<Sighting>> sightings(due.size());
  oracles.forEach(due.size(), [&](Oracle& oracle, std::size_t index) {
    const LiveFinding& live = due[index];
    sightings[index] = tryOnOldBuilds(oracle, builds.at(live.target->name), live.finding);
  });
  for (std::size_t index = 0; index < due.size(); ++index) {
    concludeOldBuilds(store, *store.state.groupNamed(due[index].group),
                      std::move(due[index].finding), sightings[index]);
  }
}

std::vector<GroupPair> findLinks(OraclePool& oracles, const std::vector<LiveFinding>& live) {
  std::vector<std::pair<const LiveFinding*, const LiveFinding*>> due;
  for (const LiveFinding& one : live) {
    for (const LiveFinding& other : live) {
      if (one.group < other.group && !std::ranges::contains(one.finding.links, other.group) &&
          mayBeLinked(one, other))
        due.emplace_back(&one, &other);
    }
  }
  std::vector<GroupPair> links(due.size());
  oracles.forEach(due.size(), [&](Oracle& oracle, std::size_t index) {
    const auto [one, other] = due[index];
    if (!oracle.stop.passed() && areLinked(oracle, *one, *other))
      links[index] = {one->group, other->group};
  });
  std::erase(links, GroupPair());
  return links;
}

}  // namespace

void compareGroups(Store& store, OraclePool& oracles, const CampaignOptions& options) {
  const std::vector<LiveFinding> live = liveFindings(store, options.targets);
  if (options.baseline != nullptr) findRegressions(store, oracles, options, live);
  saveLinks(store, findLinks(oracles, live));
}

}  // namespace cfgsmith
