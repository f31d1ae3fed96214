#include "harness/campaign/merge.hpp"

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "harness/report/conclusion.hpp"
#include "harness/triage/controls.hpp"
#include "harness/triage/grouping.hpp"
#include "harness/triage/links.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace cfgsmith {
namespace {

// Shards are laid end to end, so the timeline's axis is machine time.
void addTotals(CampaignState& ours, const CampaignState& theirs) {
  for (const auto& [traits, count] : theirs.traitSets) ours.traitSets[traits] += count;
  for (const auto& [target, counts] : theirs.logbook.tried) ours.logbook.tried[target].add(counts);
  std::ranges::copy(theirs.logbook.sittings, std::back_inserter(ours.logbook.sittings));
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

// All that a merge needs of a shard, read before any of it is used.
struct Shard {
  std::string folder;
  CampaignState state;
  std::vector<std::pair<Group, Finding>> groups;
  std::map<TallyKey, std::pair<Finding, std::string>> cases;  // With their README.txt.
  std::vector<std::string> damage;
};

Shard readShard(const std::string& folder) {
  Shard shard{folder};
  const auto attempt = [&](const auto& read) {
    try {
      read();
    } catch (const std::runtime_error& error) {
      shard.damage.emplace_back(error.what());
    }
  };
  attempt([&] {
    Store store(folder, Store::Access::Read);
    for (const Group& group : store.state.groups)
      attempt([&] { shard.groups.emplace_back(group, Finding::load(store.folderOf(group))); });
    for (const auto& tally : store.state.tallies) {
      const std::filesystem::path kept = store.folderOf(tally.first);
      if (!isFindingFolder(kept)) continue;
      attempt([&] {
        shard.cases.try_emplace(tally.first, Finding::load(kept), readFile(kept / "README.txt"));
      });
    }
    shard.state = std::move(store.state);
  });
  return shard;
}

void replaceProblems(CampaignState& ours, const Shard& shard) {
  const std::string place = fmt::format("in {}, ", shard.folder);
  std::erase_if(ours.problems, [&](const Problem& problem) {
    return problem.subject == shard.folder || problem.text.starts_with(place);
  });
  for (const std::string& damage : shard.damage) ours.problems.push_back({shard.folder, damage});
  for (const Problem& problem : failuresToTest(shard.state))
    ours.problems.push_back({problem.subject, place + problem.text});
  if (shard.state.phase == CampaignState::Phase::Running)
    ours.problems.push_back({shard.folder, "this shard is still running, or was killed"});
}

void addSuspects(CampaignState& ours, const CampaignState& theirs, bool isCounted) {
  for (const auto& entry : theirs.suspects) {
    const Finding& failure = entry.second.finding;
    const auto isIt = [&](const auto& other) {
      return other.second.finding.target == failure.target &&
             other.second.finding.job.test.module == failure.job.test.module;
    };
    if (!isCounted || std::ranges::none_of(ours.suspects, isIt)) ours.addSuspect(entry.second);
  }
}

void addControls(CampaignState& ours, const CampaignState& theirs) {
  for (const Control& control : theirs.controls) {
    const auto isAlike = [&](const Control& other) {
      return other.target == control.target && other.checksum == control.checksum;
    };
    if (std::ranges::count(ours.controls, control.target, &Control::target) <
            kMostControlsPerTarget &&
        std::ranges::none_of(ours.controls, isAlike))
      ours.controls.push_back(control);
  }
}

// On another machine, one name may stand for another device or release.
void addTarget(TargetRecord& known, const TargetRecord& other) {
  if (!known.asked) known = other;
  if (!other.asked) return;
  std::vector<std::string> versions = absl::StrSplit(known.version, "; ");
  for (const auto version : absl::StrSplit(other.version, "; ")) {
    if (!std::ranges::contains(versions, version)) versions.emplace_back(version);
  }
  known.version = absl::StrJoin(versions, "; ");
}

void absorb(Store& store, const Shard& shard) {
  CampaignState& ours = store.state;
  const CampaignState& theirs = shard.state;
  bool isCounted = false;
  for (const auto& stream : theirs.streams) isCounted |= !ours.streams.insert(stream).second;
  for (const auto& [group, finding] : shard.groups) {
    Group filed = group;
    if (isCounted) filed.count = filed.chances = 0;
    if (fileGroup(store, std::move(filed), finding)) {
      ours.groups.back().count = group.count;
      ours.groups.back().chances = group.chances;
    }
  }
  addSuspects(ours, theirs, isCounted);
  addControls(ours, theirs);
  for (const auto& [key, count] : theirs.tallies) {
    std::uint64_t& total = ours.tallies[key];
    if (const auto kept = shard.cases.find(key); total == 0 && kept != shard.cases.end())
      kept->second.first.save(store.folderOf(key), kept->second.second);
    if (!isCounted || total == 0) total += count;
  }
  for (const auto& [name, record] : theirs.targets)
    addTarget(ours.targets.emplace(name, record).first->second, record);
  replaceProblems(ours, shard);
  ours.logbook.baseline.add(theirs.logbook.baseline);
  if (!isCounted) addTotals(ours, theirs);
}

// Whether they have every case that the merge has counted.
bool haveAllOf(const std::vector<Shard>& shards, const CampaignState& merged) {
  return std::ranges::all_of(merged.streams, [&](const auto& stream) {
    return std::ranges::any_of(shards, [&](const Shard& shard) {
      const auto same = shard.state.streams.find(stream.first);
      return shard.damage.empty() && same != shard.state.streams.end() &&
             same->second.setup == stream.second.setup && same->second.done >= stream.second.done;
    });
  });
}

bool isLost(const Store& store, const Group& group) {
  try {
    std::ignore = Finding::load(store.folderOf(group));
    return false;
  } catch (const std::runtime_error&) {
    return true;
  }
}

bool anyHas(const std::vector<Shard>& shards, const Group& group) {
  return std::ranges::any_of(shards, [&](const Shard& shard) {
    return std::ranges::any_of(
        shard.groups, [&](const auto& other) { return other.first.folder == group.folder; });
  });
}

// So that `shard-1/` and `./shard-1` are one shard.
std::string plainName(const std::filesystem::path& folder) {
  return (folder / "").lexically_normal().parent_path().string();
}

}  // namespace

void mergeShards(Store& store, const std::vector<std::string>& folders) {
  std::vector<Shard> shards;
  for (const std::string& folder : folders) {
    // As when `night/*` takes in the last merge.
    if (std::error_code absent; !std::filesystem::equivalent(folder, store.folder(), absent))
      shards.push_back(readShard(plainName(folder)));
  }
  // An earlier merge goes before the shards that are in it, so that each is counted once.
  std::ranges::stable_sort(shards, std::greater(),
                           [](const Shard& shard) { return shard.state.streams.size(); });
  CampaignState& state = store.state;
  if (shards.empty() && state.streams.empty())
    throw InputError("there is no shard to merge but the output");
  std::map<std::string, std::uint64_t> countsBefore;
  if (state.phase != CampaignState::Phase::Merged) {
    std::vector<Problem> own = failuresToTest(state);
    if (state.phase == CampaignState::Phase::Running) own.push_back({"campaign", "it was killed"});
    state.problems = std::move(own);
    state.phase = CampaignState::Phase::Merged;
  } else if (haveAllOf(shards, state)) {
    std::erase_if(state.groups, [&](const Group& group) {
      return isLost(store, group) && anyHas(shards, group);
    });
    for (Group& group : state.groups) {
      countsBefore[group.folder] = std::exchange(group.count, 0);
      group.chances = 0;
    }
    state = {
        .groups = std::move(state.groups), .phase = state.phase, .lastSuspect = state.lastSuspect};
  }
  for (const Shard& shard : shards) absorb(store, shard);
  saveLinks(store);
  // A group that no shard has any more stays as it was.
  for (Group& group : state.groups) {
    if (group.count == 0) group.count = countsBefore[group.folder];
  }
}

}  // namespace cfgsmith
