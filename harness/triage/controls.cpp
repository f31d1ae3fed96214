#include "harness/triage/controls.hpp"

#include "support/hash.hpp"

namespace cfgsmith {
namespace {

constexpr std::size_t kControlsPerTrigger = 32;
constexpr BlockId kLargestControl = 200;

std::uint64_t checksumOf(const Job& job) {
  return hashOf(asBytes(job.test.module)) ^ hashOf(asBytes(job.test.input));
}

// A pack has nearly every tag, so it is a control only for the bugs that need one.
bool isControlFor(const CaseTags& trigger, const CaseTags& tags) {
  return trigger.within(tags) && (tags & CaseTags::packed()).within(trigger);
}

bool leavesRoom(const Group& group, const std::string& target, const CaseTags& tags) {
  return group.trigger.extent == Trigger::Extent::Partial &&
         isControlFor(group.trigger.needed, tags) && group.standing != Standing::Fixed &&
         group.target.name == target;
}

}  // namespace

ControlKeeper::Coverage& ControlKeeper::coverageOf(const std::string& target,
                                                   const CaseTags& trigger) {
  auto& known = coverage_[target];
  const auto found =
      std::ranges::find(known, trigger, [](const auto& entry) { return entry.first; });
  if (found != known.end()) return found->second;
  Coverage coverage;
  for (const Control& control : state_.controls) {
    if (control.target.name == target && isControlFor(trigger, control.tags))
      coverage = {coverage.controls + 1, coverage.tags | control.tags};
  }
  return known.emplace_back(trigger, coverage).second;
}

void ControlKeeper::offer(const TargetInfo& target, const Case& source, const CaseTags& tags,
                          const Verdict& verdict) {
  const auto wants = [&](const CaseTags& trigger) {
    const Coverage& coverage = coverageOf(target.name, trigger);
    return coverage.controls < kControlsPerTrigger || !tags.within(coverage.tags);
  };
  const auto groupWants = [&](const Group& group) {
    return leavesRoom(group, target.name, tags) && verdict.rulesOut(group.fault.kind) &&
           wants(group.trigger.needed);
  };
  // Some are kept from the start, for the groups that are yet to be found.
  if (!verdict.passed() || source.recipe.subject().size() > kLargestControl ||
      coverageOf(target.name, {}).controls >= kMostControlsPerTarget ||
      !((!source.isPack() && wants({})) || std::ranges::any_of(state_.groups, groupWants)))
    return;
  const Case seen = asSeenBy(target, source);
  state_.controls.push_back(
      {target.id(), seen, tags, checksumOf(PreparedCase(seen).jobFor(target))});
  coverage_.erase(target.name);
}

bool isWorthRerunning(const Control& control, const TargetInfo& target,
                      const std::vector<Group>& groups) {
  return std::ranges::any_of(groups, [&](const Group& group) {
    return group.frozen && leavesRoom(group, target.name, control.tags);
  });
}

std::optional<Finding> rerunControl(Oracle& oracle, const TargetInfo& target,
                                    const Control& control) {
  PreparedCase prepared(control.source);
  if (checksumOf(prepared.jobFor(target)) != control.checksum) return std::nullopt;
  const Verdict verdict =
      oracle.look(target, prepared, oracle.patienceFor(target, kFirstLookPatience));
  if (verdict.fault() == nullptr) return std::nullopt;
  return prepared.findingOn(target, *verdict.fault());
}

}  // namespace cfgsmith
