#include "harness/campaign/resumption.hpp"

#include <fmt/core.h>

#include "corpus/seed.hpp"
#include "harness/targets/target.hpp"
#include "harness/triage/baseline.hpp"
#include "support/hash.hpp"

namespace cfgsmith {
namespace {

std::string streamName(const CampaignOptions& options) {
  const SchedulerOptions& cases = options.cases;
  std::string name = fmt::format("seed {}, shard {}/{}", cases.seed, cases.shard, cases.shards);
  if (cases.blocks) name += fmt::format(", {} blocks", *cases.blocks);
  if (!cases.corpus.empty()) name += fmt::format(", corpus of {}", cases.corpus.size());
  if (cases.query) {
    name += fmt::format(", constraint {:016x}{}", hashOf(cases.query->text),
                        cases.query->engine == Engine::Z3 ? " by z3" : "");
  }
  for (const TargetInfo& target : options.targets) name += ", " + target.name;
  return name;
}

// All that decides results and is not in the stream's name.
std::string setupOf(const CampaignState& state, const CampaignOptions& options) {
  std::string setup =
      fmt::format("{} {} {}", options.timeLimit.count(), options.workers.memoryLimit,
                  options.cases.features ? options.cases.features->bits().to_string() : "all");
  if (options.largestPack) setup += fmt::format(" packs of {}", *options.largestPack);
  for (const TargetInfo& target : options.targets) setup += state.targets.at(target.name).build;
  for (const CallGraph& seed : options.cases.corpus) setup += toJson(Seed{seed});
  return fmt::format("{:016x}", hashOf(setup));
}

// A driver lists whatever devices it has, so one that is gone would go unnoticed.
void addMissingDevices(CampaignState& state, const CampaignOptions& options,
                       const std::map<std::string, TargetRecord>& before) {
  for (const std::string& driver : options.askedFor) {
    if (!namesAllDevices(driver)) continue;
    for (const auto& [name, record] : before) {
      if (!record.asked || !name.starts_with(driver + "#") ||
          std::ranges::count(options.targets, name, &TargetInfo::name) > 0)
        continue;
      state.targets[name] = record;
      state.problems.push_back(
          {name, fmt::format("the driver offers fewer devices than before; if that is meant, name "
                             "those that remain, as in {}#0",
                             driver)});
    }
  }
}

void doubtResultsOf(CampaignState& state, const std::string& target) {
  for (Group& group : state.groups) {
    if (group.target.name != target) continue;
    group.rerun = false;
    group.frozen = group.trigger.isMeasured();
  }
  for (auto& [id, suspect] : state.suspects) suspect.stale |= suspect.finding.target == target;
}

BaselineRuns runsOfBaseline(const CampaignState& baseline, const std::vector<TargetInfo>& targets) {
  BaselineRuns runs;
  for (const auto& [name, stream] : baseline.streams) runs.streams.insert(name);
  for (const auto& [name, record] : baseline.targets) {
    const std::uint64_t count = baseline.tally(name, Counted::Run);
    const TargetInfo* const heir =
        heirOf(TargetId::of(name, record.version), targets, baseline.targets);
    if (count == 0) continue;
    runs.byTarget[name] = count;
    // Of two that it may have replaced, it is compared with the first.
    if (heir != nullptr) runs.byTarget.emplace(heir->name, count);
  }
  return runs;
}

}  // namespace

std::map<std::string, TargetRecord> targetsBefore(const CampaignState& state,
                                                  const CampaignOptions& options) {
  std::map<std::string, TargetRecord> before = state.targets;
  if (options.baseline != nullptr)
    before.insert(options.baseline->state.targets.begin(), options.baseline->state.targets.end());
  return before;
}

Stream& resume(CampaignState& state, const CampaignOptions& options) {
  const std::map<std::string, TargetRecord> before = targetsBefore(state, options);
  const std::vector<Problem> problems = std::exchange(state.problems, {});
  for (auto& [name, record] : state.targets) record.asked = false;
  bool rebuilt = false;
  bool missedCases = false;
  for (const TargetInfo& target : options.targets) {
    const TargetRecord now{target.description.version, buildOf(target)};
    const auto [place, isNew] = state.targets.emplace(target.name, now);
    const TargetRecord old = std::exchange(place->second, now);
    const bool differs =
        old.version != now.version || (!old.build.empty() && old.build != now.build);
    const bool hadProblem = std::ranges::count(problems, target.name, &Problem::subject) > 0;
    if (differs)
      options.onNews(fmt::format("{} has changed since this campaign last ran.", target.name));
    if (differs || hadProblem) doubtResultsOf(state, target.name);
    rebuilt |= differs;
    missedCases |= hadProblem;
  }
  addMissingDevices(state, options, before);
  if (options.baseline != nullptr)
    state.logbook.baseline = runsOfBaseline(options.baseline->state, options.targets);

  const std::string setup = setupOf(state, options);
  const bool isResumed = !state.streams.empty();
  const auto [place, isNew] = state.streams.emplace(
      streamName(options), Stream{0, setup, options.cases.shard, options.cases.shards});
  Stream& stream = place->second;
  const bool changed = rebuilt || (!stream.setup.empty() && stream.setup != setup);
  // A campaign stops when its only target does, so then it can go on from there.
  missedCases &= options.targets.size() > 1 || stream.done >= options.share().value_or(~0UL);
  if (isResumed && (isNew || changed || missedCases)) {
    options.onNews(fmt::format("{}, so the count starts again.",
                               isNew || changed ? "The targets, corpus or options have changed"
                                                : "A target was not tested last time"));
    stream.done = 0;
  }
  stream.setup = setup;
  state.seed = options.cases.seed;
  return stream;
}

}  // namespace cfgsmith
