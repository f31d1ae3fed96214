#include "harness/campaign/merge.hpp"

#include "harness/report/conclusion.hpp"
#include "harness/triage/controls.hpp"
#include "harness/triage/grouping.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace cfgsmith {
namespace {

// Shards are laid end to end, so the timeline's axis is machine time.
void addTotals(CampaignState& ours, const CampaignState& theirs) {
  for (const auto& [traits, count] : theirs.traitSets) ours.traitSets[traits] += count;
  const Sample before = ours.totals;
  const auto afterOurs = [&](const Sample& sample) {
    return Sample{before.seconds + sample.seconds, before.graphs + sample.graphs,
                  before.runs + sample.runs, std::max(before.traitSets, sample.traitSets)};
  };
  for (const Sample& sample : theirs.timeline) ours.takeSample(afterOurs(sample));
  ours.totals = afterOurs(theirs.totals);
  ours.totals.traitSets = ours.traitSets.size();
  ours.takeSample(ours.totals);
}

void addProblems(CampaignState& ours, const Store& shard) {
  const CampaignState& theirs = shard.state;
  const std::string folder = shard.folder();
  for (const Problem& problem : failuresToTest(theirs))
    ours.problems.push_back({problem.subject, fmt::format("in {}, {}", folder, problem.text)});
  if (theirs.phase == CampaignState::Phase::Running)
    ours.problems.push_back({folder, "this shard is still running, or was killed"});
}

void absorb(Store& store, const Store& shard) {
  CampaignState& ours = store.state;
  const CampaignState& theirs = shard.state;
  for (const auto& [name, stream] : theirs.streams) {
    if (!ours.streams.emplace(name, stream).second)
      throw InputError("{}: its cases ({}) are in the merge already", shard.folder().string(),
                       name);
  }
  for (const Group& group : theirs.groups)
    fileGroup(store, group, Finding::load(shard.folderOf(group)));
  for (const auto& [id, suspect] : theirs.suspects) ours.addSuspect(suspect);
  for (const Control& control : theirs.controls) {
    const auto isAlike = [&](const Control& other) {
      return other.target == control.target && other.checksum == control.checksum;
    };
    if (std::ranges::count(ours.controls, control.target, &Control::target) <
            kMostControlsPerTarget &&
        std::ranges::none_of(ours.controls, isAlike))
      ours.controls.push_back(control);
  }
  for (const auto& [key, count] : theirs.tallies) {
    const std::filesystem::path kept = shard.folderOf(key);
    if ((ours.tallies[key] += count) == count && isFindingFolder(kept))
      Finding::load(kept).save(store.folderOf(key), readFile(kept / "README.txt"));
  }
  for (const auto& [name, record] : theirs.targets) {
    TargetRecord& known = ours.targets.emplace(name, record).first->second;
    if (!known.asked) known = record;
  }
  addProblems(ours, shard);
  addTotals(ours, theirs);
}

}  // namespace

void mergeShards(Store& store, const std::vector<std::string>& folders) {
  CampaignState& state = store.state;
  if (state.phase != CampaignState::Phase::Merged) {
    std::vector<Problem> own = failuresToTest(state);
    if (state.phase == CampaignState::Phase::Running) own.push_back({"campaign", "it was killed"});
    state.problems = std::move(own);
    state.phase = CampaignState::Phase::Merged;
  }
  for (const std::string& folder : folders) {
    std::optional<Store> shard;
    std::erase_if(state.problems,
                  [&](const Problem& problem) { return problem.subject == folder; });
    try {
      shard.emplace(folder, Store::Access::Read);
    } catch (const InputError& error) {
      state.problems.push_back({folder, error.what()});
    }
    if (shard) absorb(store, *shard);
  }
}

}  // namespace cfgsmith
