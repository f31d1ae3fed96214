// What comes before and after a campaign's search, and the keeping of its books.
#include "harness/campaign/campaign.hpp"

#include <fmt/core.h>

#include "harness/campaign/pipeline.hpp"
#include "harness/campaign/recheck.hpp"
#include "harness/campaign/resumption.hpp"
#include "harness/oracle/health_check.hpp"
#include "harness/report/conclusion.hpp"
#include "harness/report/versions.hpp"
#include "harness/triage/baseline.hpp"
#include "harness/triage/grouping.hpp"

namespace cfgsmith {
namespace {

// After Ctrl-C, for confirming what has no group yet.
constexpr Seconds kGraceAfterStop{3};
constexpr Seconds kLongestGrace{15};

class Campaign {
 public:
  Campaign(Store& store, const CampaignOptions& options, GraphSupply& graphs,
           const StopRequest& stop)
      : store_(store),
        state_(store.state),
        options_(options),
        targets_(options.targets),
        graphs_(graphs),
        stop_(stop),
        oracles_(options),
        secondsBefore_(state_.totals.seconds),
        graphsBefore_(state_.totals.graphs) {}

  void run() {
    begin();
    Pipeline(store_, options_, graphs_, oracles_, *stream_, startClock(),
             [this](std::uint64_t openRuns, bool mustCommit) { keepBooks(openRuns, mustCommit); })
        .run();
    end();
  }

 private:
  // Earlier findings are replayed first, so that tonight's failures fall into their groups.
  void begin() {
    const std::map<std::string, TargetRecord> before = targetsBefore(state_, options_);
    const bool isFirstRun = state_.streams.empty();
    state_.logbook.sittings.push_back(
        {std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()), versions()});
    stream_ = &resume(state_, options_);
    startsAfresh_ = stream_->done == 0;
    for (const TargetInfo& target : targets_)
      countsBefore_.push_back(TestCounts::of(state_, target.name));
    if (options_.baseline != nullptr) inherit(store_, *options_.baseline, targets_, isFirstRun);
    commit();

    oracles_.stopAt(Deadline().orWhen(stop_));
    std::vector<Verdict> trivial(targets_.size());
    oracles_.forEach(targets_.size(), [&](Oracle& oracle, std::size_t index) {
      trivial[index] = checkHealth(oracle, targets_[index]);
    });
    for (std::size_t index = 0; index < targets_.size(); ++index)
      fileCrashOnEverything(targets_[index], trivial[index]);

    recheck(store_, oracles_, targets_, before);
    commit();
  }

  // Any other way to fail the trivial test is as likely to be a fault of the set-up.
  void fileCrashOnEverything(const TargetInfo& target, const Verdict& trivial) {
    const Fault* const fault = trivial.fault();
    if (fault == nullptr || fault->kind != FaultKind::Crash ||
        fault->circumstance != Fault::Circumstance::None)
      return;
    Finding finding = PreparedCase(trivialCase()).findingOn(target, *fault);
    Group group = Group::of(finding, true);
    group.count = 1;
    fileGroup(store_, std::move(group), std::move(finding));
  }

  // The search ends on time. Reducing cases gets a little longer, finishing findings longer again,
  // and confirmations longer still.
  Pipeline::Deadlines startClock() {
    const Seconds search = options_.time.value_or(Seconds::max());
    const Seconds reduction = search + std::clamp(search / 4, Seconds(2), kLongestGrace / 2);
    const Seconds finishing = search + std::clamp(search, Seconds(4), kLongestGrace);
    oracles_.stopAt(Deadline(finishing + (kFullPatience + 1) * options_.timeLimit)
                        .orWhen(stop_, kGraceAfterStop));
    return {Deadline(search).orWhen(stop_), Deadline(reduction).orWhen(stop_),
            Deadline(finishing).orWhen(stop_)};
  }

  void end() {
    if (const std::uint64_t share = options_.share().value_or(0); share > stream_->done)
      options_.onNews(fmt::format("It ended {} graphs short of the count.", share - stream_->done));
    oracles_.forEach(targets_.size(), [&](Oracle& oracle, std::size_t index) {
      if (!targets_[index].health->lastPassed()) checkHealth(oracle, targets_[index]);
    });
    for (std::size_t index = 0; index < targets_.size(); ++index) {
      if (auto problem = problemWith(index))
        state_.problems.push_back({targets_[index].name, *problem});
    }
    state_.phase = CampaignState::Phase::Finished;
    commit();
  }

  [[nodiscard]] std::optional<std::string> problemWith(std::size_t index) const {
    constexpr std::uint64_t kEnoughToTell = 20;
    const TargetInfo& target = targets_[index];
    if (target.health->isRetired()) return target.health->reason();
    if (const auto why = target.health->absence()) return "it was still away at the end: " + *why;
    const TestCounts all = TestCounts::of(state_, target.name);
    const TestCounts& before = countsBefore_[index];
    const TestCounts now{all.judged - std::min(all.judged, before.judged),
                         all.offered - before.offered};
    // A corpus of invalid graphs has nothing for a compiler that the machine merely happens to
    // have.
    const bool wasOwedATest = options_.share() != 0U && (target.named || state_.totals.runs == 0);
    if (all.offered == 0 && !wasOwedATest) return std::nullopt;
    return ((startsAfresh_ && wasOwedATest) || now.offered >= kEnoughToTell ? now : all)
        .shortfall();
  }

  [[nodiscard]] Sample totalsNow() const {
    return {secondsBefore_ + secondsSince(start_), state_.totals.graphs, state_.totals.runs,
            state_.traitSets.size()};
  }

  void keepBooks(std::uint64_t openRuns, bool mustCommit) {
    Sample totals = state_.totals = totalsNow();
    if (mustCommit || secondsSince(lastCommit_) > 2) commit();
    totals.runs += openRuns;
    options_.onProgress(totals, unfixedGroups(state_));
  }

  void commit() {
    state_.takeSample(state_.totals = totalsNow());
    Sitting& sitting = state_.logbook.sittings.back();
    sitting.graphs = state_.totals.graphs - graphsBefore_;
    sitting.effort = oracles_.effort();
    options_.knownIssues.apply(state_);
    store_.commit();
    lastCommit_ = Clock::now();
  }

  Store& store_;
  CampaignState& state_;
  const CampaignOptions& options_;
  const std::vector<TargetInfo>& targets_;
  GraphSupply& graphs_;
  const StopRequest& stop_;
  OraclePool oracles_;
  Stream* stream_ = nullptr;
  bool startsAfresh_ = true;
  std::vector<TestCounts> countsBefore_;
  double secondsBefore_;
  std::uint64_t graphsBefore_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point lastCommit_;
};

}  // namespace

void runCampaign(Store& store, const CampaignOptions& options, GraphSupply& graphs,
                 const StopRequest& stop) {
  Campaign(store, options, graphs, stop).run();
}

}  // namespace cfgsmith
