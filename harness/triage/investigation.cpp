#include "harness/triage/investigation.hpp"

#include "harness/reduce/reducer.hpp"
#include "harness/triage/lookahead.hpp"
#include "harness/triage/trigger_search.hpp"

namespace cfgsmith {
namespace {

using Circumstance = Fault::Circumstance;

constexpr std::size_t kMostAttempts = 900;
// Each attempt that still hangs costs its whole wait.
constexpr std::size_t kMostAttemptsAtAHang = 250;
// On a slow target those waits would add up to hours, in which the job tests nothing.
constexpr Seconds kLongestReductionOfAHang{180};
constexpr double kPatienceWithTheSlow = 8 * kFullPatience;
constexpr int kReruns = 3;

const Inconclusive kOnlySlow{"it is slow, but ends"};
const Inconclusive kTooLarge{"it passed its limits, but only on a very large module"};

class Investigator {
 public:
  Investigator(Oracle& oracle, const TargetInfo& target, const Suspect& suspect,
               const std::vector<CaseTags>& known, const Deadline& deadline)
      : oracle_(oracle),
        target_(target),
        suspect_(suspect),
        first_(suspect.finding.fault),
        known_(known),
        deadline_(deadline),
        deadlineForAHang_(deadline.orAfter(kLongestReductionOfAHang)),
        original_(suspect.finding.source) {}

  bool seemsToHang() {
    return first_.circumstance == Circumstance::ShortWait && !deadline_.passed() &&
           oracle_.look(target_, original_, 1).failsLike(first_);
  }

  // If its reduced case does not hang, the suspect is left for a full wait.
  Resolution explainHang() {
    Resolution resolution =
        explain(suspect_.finding, oracle_.patienceToReduce(target_, original_, FaultKind::Hang));
    const auto* found = resolution.as<Resolution::Found>();
    if (found != nullptr && found->finding.fault.circumstance == Circumstance::ShortWait)
      resolution.result = Resolution::Open{suspect_};
    return resolution;
  }

  Resolution run() {
    const Verdict again = oracle_.confirm(target_, original_);
    if (again.wasCutShort()) return {};
    if (again.fault() == nullptr) return withoutRecurrence(again);
    Finding confirmed = original_.findingOn(target_, *again.fault());
    // As when what seemed to hang was slow to crash. It may be a known bug after all.
    if (!again.failsLike(first_) && !suspect_.confirmed)
      return {Resolution::Open{{.finding = confirmed,
                                .count = suspect_.count,
                                .passedBefore = suspect_.passedBefore,
                                .confirmed = true}}};
    // Losing a device again and again would be no kindness to its other users.
    if (confirmed.fault.circumstance == Circumstance::DeviceLost) {
      confirmed.trigger.extent = Trigger::Extent::Partial;
      return {Resolution::Found{confirmed}};
    }
    return explain(confirmed, oracle_.patienceToReduce(target_, original_, confirmed.fault.kind));
  }

 private:
  [[nodiscard]] Resolution flaky(Finding finding, bool doubtful = false) const {
    finding.flaky = true;
    return {Resolution::Found{std::move(finding), false, doubtful, deadline_.passed()}};
  }
  static Resolution dismissed(Verdict verdict) {
    return {Resolution::Dismissed{std::move(verdict)}};
  }

  Resolution withoutRecurrence(const Verdict& again) {
    if (!again.ran()) return dismissed(Inconclusive{"it failed, and its rerun was skipped"});
    if (!again.passed()) return dismissed(again);
    if (suspect_.stale)
      return dismissed(Inconclusive{"it failed only before the target was rebuilt or mended"});
    if (first_.circumstance == Circumstance::LinkDropped)
      return dismissed(Inconclusive{"the link dropped, but not when it was rerun"});
    const bool waitWasShort = first_.circumstance == Circumstance::ShortWait;
    if (waitWasShort && oracle_.patienceNeeded(target_, original_) > kFirstLookPatience / 2)
      return dismissed(again);
    if (first_.kind == FaultKind::Hang && wasSlow()) return dismissed(kOnlySlow);

    // It may fail by chance, or only in a process that has run other tests.
    const std::span<const Job> earlier = suspect_.finding.earlier;
    std::vector<std::size_t> lengths(kReruns, 0);
    for (std::size_t length = 1; length < earlier.size(); length *= 4) lengths.push_back(length);
    if (!earlier.empty()) lengths.push_back(earlier.size());
    for (const std::size_t length : lengths) {
      const Verdict verdict = oracle_.confirm(target_, original_, earlier.last(length));
      if (verdict.wasCutShort()) return {};
      if (verdict.fault() == nullptr) continue;
      Finding finding = original_.findingOn(target_, *verdict.fault());
      finding.earlier.assign(earlier.end() - static_cast<std::ptrdiff_t>(length), earlier.end());
      return length > 0 ? flaky(std::move(finding)) : explainFlaky(finding);
    }
    if (waitWasShort) return dismissed(Inconclusive{"it was slow once, and passed when rerun"});
    const bool doubtful =
        first_.kind == FaultKind::Hang || first_.circumstance != Circumstance::None;
    return doubtful ? flaky(suspect_.finding, true) : explainFlaky(suspect_.finding);
  }

  // If it fails often enough, many tries at each case take the place of one.
  Resolution explainFlaky(const Finding& failure) {
    constexpr int kTrials = 24;
    constexpr int kLeastFailures = 3;
    if (failure.fault.circumstance == Circumstance::DeviceLost) return flaky(failure);
    Experiment experiment(oracle_, target_, failure.fault,
                          oracle_.patienceFor(target_, kFirstLookPatience));
    int failures = 0;
    for (int trial = 0; trial < kTrials && !deadline_.passed(); ++trial)
      failures += experiment(failure.source) == Reaction::Fails ? 1 : 0;
    if (failures < kLeastFailures) return flaky(failure);
    // Enough to miss it about once in a thousand.
    experiment.triesToPass = std::max(7 * kTrials / failures, 10);
    experiment.passing.clear();
    const auto [smallest, trigger] = reduceAndMeasure(failure, experiment);
    if (deadline_.passed() || experiment.wasCutShort) return flaky(failure);
    Fault fault = failure.fault;
    fault.trace.clear();
    Finding finding = PreparedCase(smallest).findingOn(target_, fault);
    finding.trigger = {trigger.needed, trigger.present, Trigger::Extent::Partial};
    finding.flaky = true;
    return {Resolution::Found{std::move(finding), true}, {}, experiment.runs};
  }

  std::pair<Case, Trigger> reduceAndMeasure(const Finding& failure, Experiment& experiment) {
    const Admissible admissible = admissibleFor(failure);
    const bool hangs = failure.fault.kind == FaultKind::Hang;
    const Deadline& deadline = hangs ? deadlineForAHang_ : deadline_;
    Case smallest;
    const auto pursue = [&](const Inquiry& inquiry) { pursueInParallel(experiment, inquiry); };
    pursue([&](const TryCase& tryCase) {
      Reduction reduction{
          [&](const Case& candidate) { return tryCase(candidate) == Reaction::Fails; }, admissible,
          !failure.skeletal, hangs ? kMostAttemptsAtAHang : kMostAttempts, deadline};
      smallest = reduce(failure.source, reduction);
    });
    const Trigger trigger =
        findTrigger(smallest, {pursue, admissible, !failure.skeletal, failure.fault.vague, known_,
                               experiment.passing, deadline});
    if (!deadline.passed()) return {smallest, trigger};
    return {smallest, {trigger.present, trigger.present, Trigger::Extent::Partial}};
  }

  Resolution explain(const Finding& confirmed, double patience) {
    Experiment experiment(oracle_, target_, confirmed.fault, patience);
    Resolution resolution = reduceAndSettle(confirmed, experiment, patience);
    for (Finding& other : experiment.otherFaults) {
      if (other.fault.circumstance != Circumstance::ShortWait)
        resolution.alsoSeen.push_back(std::move(other));
    }
    resolution.runs += experiment.runs;
    return resolution;
  }

  // Its smaller cases are only slow, so it may end too. It is reduced once more at most, as ever
  // longer waits would just find the size at which it meets each.
  Resolution explainSlow(Finding confirmed, double patience, double patienceOfSlowCase) {
    constexpr double kMargin = 4;
    const bool isFirstTime = !std::exchange(hasBeenSlow_, true);
    if (isFirstTime && oracle_.look(target_, original_, kPatienceWithTheSlow).passed())
      return wasSlow() ? dismissed(kOnlySlow) : explainFlaky(confirmed);
    if (isFirstTime && patience < kFullPatience) {
      return explain(confirmed,
                     std::min(kMargin * std::max(patience, patienceOfSlowCase), kFullPatience));
    }
    if (isTooLargeToTime(confirmed.job)) return dismissed(kTooLarge);
    // The trigger that was found is the slowness's, and might take in any hang.
    confirmed.trigger.extent = Trigger::Extent::Partial;
    return {Resolution::Found{std::move(confirmed)}};
  }

  // Whether the last run, which was of the original, took more than an ordinary test may.
  bool wasSlow() { return oracle_.patienceNeeded(target_, original_) >= 1; }

  Resolution reduceAndSettle(const Finding& confirmed, Experiment& experiment, double patience) {
    const auto everPasses = [&](const Case& source) {
      bool passed = false;
      for (int run = 0; run < kReruns && !passed && !deadline_.passed(); ++run)
        passed = experiment(source) == Reaction::Passes;
      return passed;
    };
    const bool hangs = confirmed.fault.kind == FaultKind::Hang;
    if (everPasses(confirmed.source))
      return hangs && wasSlow() ? dismissed(kOnlySlow) : explainFlaky(confirmed);
    const auto [smallest, trigger] = reduceAndMeasure(confirmed, experiment);
    const bool isUnsteady = everPasses(smallest);
    if (isUnsteady && !hangs) return explainFlaky(confirmed);
    bool finished = !deadline_.passed() && !experiment.wasCutShort;

    PreparedCase reduced(smallest);
    Verdict last = oracle_.confirm(target_, reduced);
    // Where cases that pass come near the limit, one that just misses it has not hung.
    if (hangs && last.failsLike(confirmed.fault) && (isUnsteady || experiment.slowestPass >= 1)) {
      last = oracle_.look(target_, reduced, kPatienceWithTheSlow);
      finished &= !last.wasCutShort();
    }
    const bool holds = last.failsLike(confirmed.fault);
    if (isUnsteady && holds) return explainFlaky(confirmed);
    if (!holds && hangs && finished && last.ran() &&
        confirmed.fault.circumstance != Circumstance::ShortWait)
      return explainSlow(confirmed, patience, oracle_.patienceNeeded(target_, reduced));
    Finding finding = holds ? reduced.findingOn(target_, *last.fault()) : confirmed;
    if ((hangs || finding.fault.circumstance == Circumstance::OutOfMemory) &&
        isTooLargeToTime(finding.job) && finding.fault.circumstance != Circumstance::ShortWait) {
      return finished ? dismissed(kTooLarge) : Resolution();
    }
    if (finished) finding.trigger = {trigger.needed, finding.trigger.present, trigger.extent};
    return {Resolution::Found{std::move(finding), finished && holds, false, !finished}};
  }

  Oracle& oracle_;
  const TargetInfo& target_;
  const Suspect& suspect_;
  const Fault& first_;
  const std::vector<CaseTags>& known_;
  const Deadline& deadline_;
  Deadline deadlineForAHang_;
  PreparedCase original_;
  bool hasBeenSlow_ = false;
};

}  // namespace

Resolution investigate(Oracle& oracle, const TargetInfo& target, const Suspect& suspect,
                       const std::vector<CaseTags>& known, bool patient, const Deadline& deadline) {
  Investigator investigator(oracle, target, suspect, known, deadline);
  return !patient && investigator.seemsToHang() ? investigator.explainHang() : investigator.run();
}

}  // namespace cfgsmith
