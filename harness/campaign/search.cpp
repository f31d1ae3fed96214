#include "harness/campaign/search.hpp"

#include "harness/campaign/timesheet.hpp"
#include "harness/oracle/health_check.hpp"
#include "harness/triage/tally.hpp"

namespace cfgsmith {
namespace {

// Runs attempts on one target, alone or as a pack, and takes a first look into each fault.
void attemptTogether(const RoundPlan& plan, Oracle& oracle, std::span<Attempt> attempts) {
  const std::size_t index = attempts[0].target;
  const TargetInfo& target = plan.options.targets[index];
  std::vector<const Case*> tests;
  for (const Attempt& attempt : attempts) tests.push_back(&attempt.scheduled.testCase);
  std::vector<Fate> fates = runPack(oracle, target, tests, [&](std::size_t place) {
    return plan.triage->patienceFor(oracle, index, attempts[place].scheduled.tags);
  });
  for (std::size_t place = 0; place < attempts.size(); ++place) {
    Attempt& attempt = attempts[place];
    Fate& fate = fates[place];
    attempt.verdict = std::move(fate.verdict);
    attempt.ranAlone = fate.ranAlone;
    if (fate.pack) attempt.scheduled.testCase = std::move(*fate.pack);
    if (target.health->noteResult(attempt.verdict.passed()) ||
        attempt.verdict.wasSkippedAs(Skip::Cause::Unavailable))
      checkHealth(oracle, target);
    if (!fate.failure) continue;
    const Timesheet::Entry entry(Timesheet::Activity::Reducing);
    TriageTask task{TriageTask::Purpose::Attribute, index, {std::move(*fate.failure)}};
    Resolution resolution = plan.triage->perform(oracle, task, plan.reductionEnd);
    attempt.triaged =
        std::make_unique<std::pair<TriageTask, Resolution>>(std::move(task), std::move(resolution));
  }
}

void validate(const RoundPlan& plan, Oracle& oracle, Batch& batch) {
  const std::uint64_t position = batch.positions[0];
  const Scheduled skeleton = scheduleSkeleton(plan.options.cases, plan.graphs, position);
  for (std::size_t index = 0; index < plan.options.targets.size(); ++index) {
    const TargetInfo& target = plan.options.targets[index];
    if (!target.isValidator() || target.health->isRetired()) continue;
    attemptTogether(plan, oracle,
                    {&batch.attempts.emplace_back(Attempt{position, index, skeleton}), 1});
  }
}

bool isHashed(const Attempt& attempt) {
  return attempt.scheduled.testCase.recipe.features.has(Feature::HashedPath);
}

void compile(const RoundPlan& plan, Oracle& oracle, Batch& batch, std::size_t target) {
  std::vector<Attempt>& attempts = batch.attempts;
  attempts.reserve(batch.positions.size());
  const Case* leader = nullptr;
  for (const std::uint64_t position : batch.positions) {
    Scheduled test =
        scheduleTest(plan.options.cases, plan.graphs, plan.steering[target], position, leader);
    // It is for validators, or for nobody.
    if (!test.isTest) continue;
    attempts.push_back({position, target, std::move(test), Skip::interrupted()});
    if (leader == nullptr && isHashed(attempts.back()))
      leader = &attempts.back().scheduled.testCase;
  }
  const auto singles = std::stable_partition(attempts.begin(), attempts.end(), isHashed);
  std::vector<const Case*> hashed;
  for (const Attempt& attempt : std::span(attempts.begin(), singles))
    hashed.push_back(&attempt.scheduled.testCase);
  for (std::size_t next = 0, count = 0; next < attempts.size(); next += count) {
    if (plan.searchEnd.passed()) return;
    count =
        next < hashed.size() ? plan.packs[target].nextPackOf(std::span(hashed).subspan(next)) : 1;
    attemptTogether(plan, oracle, std::span(attempts).subspan(next, count));
  }
}

}  // namespace

std::vector<Batch> RoundPlan::batchesFor(std::uint64_t first, std::uint64_t count) const {
  std::vector<Batch> batches;
  std::vector<std::uint64_t> tests;
  for (std::uint64_t position = first; position < first + count; ++position) {
    if (options.cases.forValidators) batches.push_back({std::nullopt, {position}});
    if (offersTest(options.cases, graphs, position)) tests.push_back(position);
  }
  for (std::size_t target = 0; target < options.targets.size(); ++target) {
    if (options.targets[target].isValidator()) continue;
    const std::ptrdiff_t size = packs[target].tests();
    const std::ptrdiff_t parts = (std::ssize(tests) + size - 1) / size;
    const auto cut = [&](std::ptrdiff_t part) {
      return tests.begin() + part * std::ssize(tests) / parts;
    };
    for (std::ptrdiff_t part = 0; part < parts; ++part)
      batches.push_back({target, {cut(part), cut(part + 1)}});
  }
  std::ranges::stable_sort(batches, {}, [](const Batch& batch) { return batch.positions[0]; });
  return batches;
}

void RoundPlan::perform(Oracle& oracle, Batch& batch) const {
  if (searchEnd.passed()) return;
  if (!batch.compiler) {
    validate(*this, oracle, batch);
  } else if (!options.targets[*batch.compiler].health->isRetired()) {
    compile(*this, oracle, batch, *batch.compiler);
  }
  batch.wasBegun = true;
}

void recordCase(Store& store, const CampaignOptions& options, Triage& triage,
                std::span<Attempt* const> attempts) {
  constexpr std::size_t kMostTraitSets = 500'000;
  CampaignState& state = store.state;
  ++state.totals.graphs;
  std::set<std::uint32_t> traitSets;
  for (const Attempt* attempt : attempts) {
    const TargetInfo& target = options.targets[attempt->target];
    const Scheduled& scheduled = attempt->scheduled;
    const Verdict& verdict = attempt->verdict;
    if (verdict.fault() == nullptr) {
      tally(store, target.name, verdict, 1,
            [&] { return PreparedCase(scheduled.testCase).findingOn(target, {.vague = true}); });
    }
    if (scheduled.isTest || !options.cases.forCompilers)
      traitSets.insert(static_cast<std::uint32_t>(scheduled.tags.traits().to_ulong()));
    if (!verdict.ran()) continue;
    ++state.totals.runs;
    ++state.tallies[TallyKey::of(target.name, Counted::Run)];
    state.logbook.tried[target.name].add(scheduled.tags);
    if (scheduled.testCase.isPack()) triage.notePack(attempt->target, scheduled.testCase, verdict);
    triage.noteRun(attempt->target, attempt->ranAlone ? &scheduled.testCase : nullptr,
                   scheduled.tags, verdict);
  }
  for (const std::uint32_t traits : traitSets) {
    if (state.traitSets.size() < kMostTraitSets || state.traitSets.contains(traits))
      ++state.traitSets[traits];
  }
}

}  // namespace cfgsmith
