// A campaign goes in rounds. Within one, cases and triage run in parallel against a state that does
// not change; between them, results are merged in order. So a seed and a count give the same
// findings for any number of jobs.
#include "harness/campaign/campaign.hpp"

#include <fmt/core.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <mutex>

#include "harness/campaign/oracle_pool.hpp"
#include "harness/campaign/recheck.hpp"
#include "harness/campaign/resumption.hpp"
#include "harness/campaign/search.hpp"
#include "harness/oracle/health_check.hpp"
#include "harness/report/conclusion.hpp"
#include "harness/triage/baseline.hpp"
#include "harness/triage/grouping.hpp"

namespace cfgsmith {
namespace {

constexpr std::uint64_t kFirstRound = 32;
constexpr std::uint64_t kLargestRound = 4096;
// Beyond this many open failures, the search waits for triage.
constexpr std::size_t kLongestBacklog = 48;
// After Ctrl-C, for confirming what has no group yet.
constexpr Seconds kGraceAfterStop{3};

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
        triage_(store, targets_),
        secondsBefore_(state_.totals.seconds) {
    triage_.onNewGroup = [this](const Group& group) {
      options_.onNews(fmt::format("Found: {} on {}, in {} blocks", nameOf(group.fault.kind),
                                  group.target.name, group.blocks));
    };
  }

  void run() {
    begin();
    startClock();
    while (casesLeft() > 0 && !searchEnd_.passed() && isAnyTargetInService()) {
      const bool waits = triage_.backlog() > kLongestBacklog;
      if (waits && round(triage_.plan(true, false), 0)) continue;
      const std::uint64_t cases =
          stock(std::min({casesLeft(), std::max(kFirstRound, stream_->done / 4), kLargestRound}));
      if (cases == 0) break;
      round(waits ? std::vector<TriageTask>() : triage_.plan(true, true), cases);
    }
    bool audits = !searchEnd_.passed();
    while (round(triage_.plan(!reductionEnd_.passed(), std::exchange(audits, false)), 0)) continue;
    end();
  }

 private:
  [[nodiscard]] bool isAnyTargetInService() const {
    return std::ranges::any_of(targets_,
                               [](const TargetInfo& t) { return !t.health->isRetired(); });
  }

  [[nodiscard]] std::uint64_t casesLeft() const {
    const std::optional<std::uint64_t> share = options_.share();
    return share ? *share - std::min(*share, stream_->done) : kLargestRound;
  }

  // Earlier findings are replayed first, so that tonight's failures fall into their groups.
  void begin() {
    const std::map<std::string, TargetRecord> before = targetsBefore(state_, options_);
    const bool isFirstRun = state_.streams.empty();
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

  // The search ends on time. Reductions get a little longer, and confirmations longer still.
  void startClock() {
    const Seconds search = options_.time.value_or(Seconds::max());
    const Seconds reduction = search + std::clamp(search / 4, Seconds(2), Seconds(15));
    searchEnd_ = Deadline(search).orWhen(stop_);
    reductionEnd_ = Deadline(reduction).orWhen(stop_);
    oracles_.stopAt(Deadline(reduction + (kFullPatience + 1) * options_.timeLimit)
                        .orWhen(stop_, kGraceAfterStop));
  }

  // How many of the next cases have graphs. A campaign that gets no graph has tested nothing.
  std::uint64_t stock(std::uint64_t wanted) {
    const SchedulerOptions& cases = options_.cases;
    const bool isForCompilersAlone = cases.query && !cases.forValidators;
    if (isForCompilersAlone && cases.query->needsValidator) {
      state_.problems.push_back({"graphs", "--violate is for validators, and no target is one"});
      return 0;
    }
    const Stock stock = graphs_.stock({cases.indexAt(stream_->done), cases.shards, wanted},
                                      searchEnd_, [this] { showProgress(); });
    if (!stock.whyNone.empty()) {
      state_.problems.push_back(
          {"graphs", stock.whyNone + (isForCompilersAlone ? "; only clearly valid ones count, as "
                                                            "no target is a validator"
                                                          : "")});
    }
    return stock.cases;
  }

  // Returns whether anything came of it.
  bool round(const std::vector<TriageTask>& tasks, std::size_t cases) {
    // What is about to be investigated must survive a kill.
    if (!tasks.empty() || secondsSince(lastCommit_) > 2) commit();
    std::vector<Resolution> resolutions(tasks.size());
    std::vector<std::optional<SearchResult>> results(cases);
    oracles_.forEach(tasks.size() + cases, [&](Oracle& oracle, std::size_t index) {
      if (index < tasks.size()) {
        resolutions[index] = triage_.perform(oracle, tasks[index], reductionEnd_);
      } else if (!searchEnd_.passed() && isAnyTargetInService()) {
        results[index - tasks.size()] = tryCase(oracle, stream_->done + index - tasks.size());
      }
      showProgress();
    });
    state_.totals.seconds = totalsNow().seconds;
    graphsInRound_ = runsInRound_ = 0;

    std::vector<std::pair<const TriageTask*, Resolution*>> open;
    for (std::size_t index = 0; index < tasks.size(); ++index)
      open.emplace_back(&tasks[index], &resolutions[index]);
    const std::uint64_t doneBefore = stream_->done;
    // A count is a promise, so a resume must start at the first case that was not finished.
    const bool mayResume = options_.count && (searchEnd_.passed() || !isAnyTargetInService());
    bool isPastGap = false;
    for (std::optional<SearchResult>& result : results) {
      isPastGap |= mayResume && (!result || result->wasCutShort() ||
                                 (result->attempts.empty() && !isAnyTargetInService()));
      if (!result) continue;
      // Past the gap a case will be counted when it is run again, but its failure is kept now.
      if (!isPastGap) {
        ++stream_->done;
        recordSearch(store_, options_, triage_, *result);
      }
      for (Attempt& attempt : result->attempts) {
        if (attempt.triaged) open.emplace_back(&attempt.triaged->first, &attempt.triaged->second);
      }
    }
    return triage_.conclude(open) || stream_->done > doneBefore;
  }

  SearchResult tryCase(Oracle& oracle, std::uint64_t position) {
    SearchResult result =
        searchOnce(oracle, options_, triage_, schedule(options_.cases, graphs_, state_, position),
                   reductionEnd_);
    ++graphsInRound_;
    for (const Attempt& attempt : result.attempts) runsInRound_ += attempt.verdict.ran() ? 1 : 0;
    return result;
  }

  void end() {
    if (options_.count && casesLeft() > 0)
      options_.onNews(fmt::format("It ended {} graphs short of the count.", casesLeft()));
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
    return {secondsBefore_ + secondsSince(start_), state_.totals.graphs + graphsInRound_,
            state_.totals.runs + runsInRound_, state_.traitSets.size()};
  }

  void showProgress() {
    const std::unique_lock lock(progress_, std::try_to_lock);
    if (lock) options_.onProgress(totalsNow(), state_.groups.size());
  }

  void commit() {
    state_.takeSample(state_.totals = totalsNow());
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
  Triage triage_;
  Stream* stream_ = nullptr;
  bool startsAfresh_ = true;
  std::vector<TestCounts> countsBefore_;
  Deadline searchEnd_;
  Deadline reductionEnd_;
  double secondsBefore_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point lastCommit_;
  std::atomic<std::uint64_t> graphsInRound_ = 0;
  std::atomic<std::uint64_t> runsInRound_ = 0;
  std::mutex progress_;
};

}  // namespace

void runCampaign(Store& store, const CampaignOptions& options, GraphSupply& graphs,
                 const StopRequest& stop) {
  // Threads here mostly wait for workers, so there may be more of them than cores.
  const int threads = OraclePool::threadsFor(options);
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism,
                                  static_cast<std::size_t>(threads));
  tbb::task_arena(threads).execute([&] { Campaign(store, options, graphs, stop).run(); });
}

}  // namespace cfgsmith
