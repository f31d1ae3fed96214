#include "harness/campaign/recheck.hpp"

#include "harness/triage/baseline.hpp"
#include "harness/triage/controls.hpp"

namespace cfgsmith {
namespace {

void recheckControls(CampaignState& state, OraclePool& oracles,
                     const std::vector<TargetInfo>& targets,
                     const std::map<std::string, TargetRecord>& before,
                     const std::vector<Rerun>& reruns) {
  std::vector<std::pair<Control*, const TargetInfo*>> due;
  for (Control& control : state.controls) {
    const TargetInfo* const heir = heirOf(control.target, targets, before);
    if (std::ranges::count(reruns, heir, &Rerun::target) > 0 &&
        isWorthRerunning(control, *heir, state.groups))
      due.emplace_back(&control, heir);
  }
  std::vector<std::optional<Finding>> failures(due.size());
  oracles.forEach(due.size(), [&](Oracle& oracle, std::size_t index) {
    failures[index] = rerunControl(oracle, *due[index].second, *due[index].first);
  });
  for (std::size_t index = 0; index < due.size(); ++index) {
    const std::optional<Finding>& failure = failures[index];
    due[index].first->target = failure ? TargetId() : due[index].second->id();
    const auto isAlike = [&](const auto& entry) {
      const Suspect& other = entry.second;
      return other.passedBefore && other.finding.target == failure->target &&
             other.finding.fault.resembles(failure->fault);
    };
    if (failure && std::ranges::none_of(state.suspects, isAlike))
      state.addSuspect({.finding = *failure, .count = 0, .passedBefore = true});
  }
  std::erase_if(state.controls, [&](const Control& control) {
    const auto hasItsTarget = [&](const Group& group) { return group.target == control.target; };
    return std::ranges::none_of(state.groups, hasItsTarget) &&
           std::ranges::count(targets, control.target, &TargetInfo::id) == 0;
  });
}

}  // namespace

void recheck(Store& store, OraclePool& oracles, const std::vector<TargetInfo>& targets,
             const std::map<std::string, TargetRecord>& before) {
  const std::vector<Rerun> reruns = planReruns(store.state, targets, before);
  std::vector<Replay> replays(reruns.size());
  oracles.forEach(reruns.size(), [&](Oracle& oracle, std::size_t index) {
    const Group& group = *store.state.groupNamed(reruns[index].group);
    replays[index] = replay(oracle, *reruns[index].target, Finding::load(store.folderOf(group)));
  });
  for (std::size_t index = 0; index < reruns.size(); ++index)
    concludeRerun(store, reruns[index], replays[index]);
  recheckControls(store.state, oracles, targets, before, reruns);
}

}  // namespace cfgsmith
