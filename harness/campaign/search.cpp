#include "harness/campaign/search.hpp"

#include "harness/oracle/health_check.hpp"
#include "harness/triage/tally.hpp"

namespace cfgsmith {

SearchResult searchOnce(Oracle& oracle, const CampaignOptions& options, const Triage& triage,
                        Scheduled scheduled, const Deadline& reductionEnd) {
  SearchResult result{std::move(scheduled)};
  const Case& source = result.scheduled.testCase;
  const bool isTest = result.scheduled.isTest;
  PreparedCase prepared(source);
  for (std::size_t index = 0; index < options.targets.size(); ++index) {
    const TargetInfo& target = options.targets[index];
    if ((!isTest && !target.isValidator()) || target.health->isRetired()) continue;
    const CaseTags tags = isTest ? CaseTags::of(asSeenBy(target, source)) : result.scheduled.tags;
    Attempt& attempt = result.attempts.emplace_back(Attempt{
        index, tags, oracle.look(target, prepared, triage.patienceFor(oracle, index, tags))});
    std::optional<Suspect> suspect;
    if (const Fault* fault = attempt.verdict.fault()) {
      suspect = {prepared.findingOn(target, *fault)};
      suspect->finding.earlier = oracle.takeJobsBeforeDeath(target);
    }
    if (target.health->noteResult(attempt.verdict.passed()) ||
        attempt.verdict.wasSkippedAs(Skip::Cause::Unavailable))
      checkHealth(oracle, target);
    if (!suspect) continue;
    TriageTask task{TriageTask::Purpose::Attribute, index, std::move(*suspect)};
    Resolution resolution = triage.perform(oracle, task, reductionEnd);
    attempt.triaged.emplace(std::move(task), std::move(resolution));
  }
  return result;
}

void recordSearch(Store& store, const CampaignOptions& options, Triage& triage,
                  const SearchResult& result) {
  constexpr std::size_t kMostTraitSets = 500'000;
  CampaignState& state = store.state;
  const Scheduled& scheduled = result.scheduled;
  ++state.totals.graphs;
  const auto traits = static_cast<std::uint32_t>(scheduled.tags.traits().to_ulong());
  if ((scheduled.isTest || !options.cases.forCompilers) &&
      (state.traitSets.size() < kMostTraitSets || state.traitSets.contains(traits)))
    ++state.traitSets[traits];
  for (const Attempt& attempt : result.attempts) {
    const TargetInfo& target = options.targets[attempt.target];
    const Verdict& verdict = attempt.verdict;
    if (verdict.fault() == nullptr) {
      tally(store, target.name, verdict, 1,
            [&] { return PreparedCase(scheduled.testCase).findingOn(target, {.vague = true}); });
    }
    if (!verdict.ran()) continue;
    ++state.totals.runs;
    ++state.tallies[TallyKey::of(target.name, Counted::Run)];
    triage.noteRun(attempt.target, scheduled.testCase, attempt.tags, verdict);
  }
}

}  // namespace cfgsmith
