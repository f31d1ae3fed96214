#include "harness/campaign/pipeline.hpp"

#include <fmt/core.h>

#include "harness/campaign/comparison.hpp"

namespace cfgsmith {
namespace {

// A round is a small part of the campaign so far, so that what is learnt soon takes effect.
constexpr std::uint64_t kRoundsPerDoubling = 8;
constexpr std::uint64_t kFewestTestsInRound = 16;
constexpr std::uint64_t kLargestRound = 8192;
constexpr std::size_t kOpenRoundsInOrder = 3;
// Finished cases wait in memory for any before them that hangs.
constexpr std::uint64_t kMostOpenCases = 1 << 16;
// Beyond this many open failures, the search waits for triage.
constexpr std::size_t kLongestBacklog = 512;

std::uint64_t runsIn(const Batch& batch) {
  return static_cast<std::uint64_t>(
      std::ranges::count_if(batch.attempts, &Verdict::ran, &Attempt::verdict));
}

}  // namespace

Pipeline::Pipeline(Store& store, const CampaignOptions& options, GraphSupply& graphs,
                   OraclePool& oracles, Stream& stream, Deadlines deadlines, KeepBooks keepBooks)
    : store_(store),
      options_(options),
      graphs_(graphs),
      oracles_(oracles),
      stream_(stream),
      deadlines_(deadlines),
      keepBooks_(std::move(keepBooks)),
      triage_(store, options.targets),
      finisher_(store, options.targets),
      next_(stream.done) {
  for (const TargetInfo& target : options.targets) packs_.emplace_back(target, options.largestPack);
  triage_.onNewGroup = [this](const Group& group) {
    options_.onNews(fmt::format("Found: {} on {}, in {} blocks", nameOf(group.fault.kind),
                                group.target.name, group.blocks));
  };
}

Pipeline::~Pipeline() { oracles_.drain(); }

void Pipeline::run() {
  constexpr Seconds kLongestSilence{0.25};
  // Otherwise what an earlier run left to triage could take every job until the end.
  if (!isOrdered() && wantsRound()) openRound();
  for (open(); !steps_.empty() || !finishings_.empty(); open()) {
    if (!concludeFinishings() && !concludeOne()) oracles_.awaitNews(kLongestSilence);
    keepBooks();
  }
  compareGroups(store_, oracles_, options_);
}

bool Pipeline::isAnyTargetInService() const {
  return std::ranges::any_of(options_.targets,
                             [](const TargetInfo& target) { return !target.health->isRetired(); });
}

bool Pipeline::searchGoesOn() const {
  return hasGraphs_ && !isPastGap_ && next_ < options_.share().value_or(~std::uint64_t{0}) &&
         !deadlines_.search.passed() && isAnyTargetInService();
}

bool Pipeline::wantsRound() const {
  if (!searchGoesOn()) return false;
  if (steps_.empty()) return true;
  // With two, one is waiting whenever the other ends.
  const bool isOwed = openRounds_ < 2 && oracles_.isSearchOwedTime();
  const bool hasRoom =
      isOrdered() ? openRounds_ < kOpenRoundsInOrder
                  : (isOwed || oracles_.isStarving()) && next_ - stream_.done < kMostOpenCases;
  return hasRoom && triage_.backlog() <= kLongestBacklog;
}

// A failure with the symptom of a group is often its bug in another guise, and the search is the
// better use of time. So while that goes on, these get only a share.
bool Pipeline::hasTimeForLookAlikes() const {
  if (deadlines_.reduction.passed()) return false;
  return isOrdered() || !searchGoesOn() || triage_.backlog() > kLongestBacklog / 4 ||
         isWithinShare(spentOnLookAlikes_);
}

bool Pipeline::isWithinShare(Seconds spent) const {
  constexpr Seconds kHeadStart{4};
  constexpr double kShare = 0.125;
  return spent < options_.jobs * (kHeadStart + kShare * (Clock::now() - start_));
}

// Its share is its own, as look-alikes never run out. Once the search is over, it gets the jobs
// that triage leaves free.
bool Pipeline::hasRoomToFinish() const {
  const bool isSearching = searchGoesOn();
  return std::cmp_less(finishings_.size() + (isSearching ? 0 : steps_.size()), options_.jobs) &&
         (!isSearching || isWithinShare(spentOnFinishing_));
}

void Pipeline::open() {
  // What had to wait for the end of the search may now begin.
  if (!isOrdered() && !searchGoesOn()) mayHaveTasks_ |= std::exchange(wasSearching_, false);
  if (std::exchange(mayHaveTasks_, false)) openTasks();
  openFinishings();
  while (wantsRound()) openRound();
  // The search may just have run out of graphs.
  if (steps_.empty()) openFinishings();
}

void Pipeline::openFinishings() {
  while (mayFinish_ && hasRoomToFinish()) {
    std::optional<Finisher::Task> next =
        finisher_.next(deadlines_.finishing, options_.jobs, deadlines_.reduction.passed());
    mayFinish_ = next.has_value();
    if (!next) return;
    Finishing& finishing = finishings_.emplace_back(std::move(*next));
    // Behind the search it would wait out a whole round, and those grow to minutes.
    oracles_.post(OraclePool::Urgency::Triage, [this, &finishing](Oracle& oracle) {
      const Timesheet::Entry entry(Timesheet::Activity::Reducing);
      const Clock::time_point start = Clock::now();
      finisher_.perform(oracle, finishing.task);
      finishing.taken = Clock::now() - start;
      finishing.isDone = true;
      oracles_.announce();
    });
  }
}

bool Pipeline::concludeFinishings() {
  const auto done =
      std::ranges::find_if(finishings_, [](const Finishing& each) { return each.isDone.load(); });
  if (done == finishings_.end()) return false;
  spentOnFinishing_ += done->taken;
  finisher_.conclude(std::move(done->task));
  finishings_.erase(done);
  mayFinish_ = true;
  return true;
}

void Pipeline::post(Step& step, OraclePool::Urgency urgency, OraclePool::Work work) {
  oracles_.post(urgency, [this, &step, work = std::move(work)](Oracle& oracle) {
    work(oracle);
    if (--step.unfinished == 0) oracles_.announce();
  });
}

void Pipeline::openTasks() {
  const bool hasTime = hasTimeForLookAlikes();
  std::vector<TriageTask> tasks = triage_.plan(
      hasTime, std::exchange(mayAudit_, false) && hasTime && !deadlines_.search.passed());
  if (tasks.empty()) return;
  // What is about to be investigated must survive a kill.
  keepBooks(std::ranges::any_of(tasks, [](const TriageTask& task) {
    return task.purpose == TriageTask::Purpose::Investigate;
  }));
  const std::shared_ptr<const TriageSnapshot> snapshot = triage_.snapshot();
  for (TriageTask& planned : tasks) {
    Step& step = steps_.emplace_back(Task{std::move(planned)});
    post(step, OraclePool::Urgency::Triage,
         [this, snapshot, &task = std::get<Task>(step.work)](Oracle& oracle) {
           const Clock::time_point start = Clock::now();
           task.resolution = snapshot->perform(oracle, task.task, deadlines_.reduction);
           task.taken = Clock::now() - start;
         });
  }
}

// How many of the next cases have graphs. A campaign that gets no graph has tested nothing.
std::uint64_t Pipeline::stock(std::uint64_t wanted) {
  const SchedulerOptions& cases = options_.cases;
  std::vector<Problem>& problems = store_.state.problems;
  const bool isForCompilersAlone = cases.query && !cases.forValidators;
  if (isForCompilersAlone && cases.query->needsValidator) {
    problems.push_back({"graphs", "--violate is for validators, and no target is one"});
    return 0;
  }
  const Stock stock = graphs_.stock({cases.indexAt(next_), cases.shards, wanted}, deadlines_.search,
                                    [this] { keepBooks(); });
  if (!stock.whyNone.empty()) {
    problems.push_back(
        {"graphs", stock.whyNone + (isForCompilersAlone ? "; only clearly valid ones count, as "
                                                          "no target is a validator"
                                                        : "")});
  }
  return stock.cases;
}

RoundPlan Pipeline::planRound() {
  RoundPlan plan{options_, graphs_,           triage_.snapshot(),  {},
                 packs_,   deadlines_.search, deadlines_.reduction};
  const auto tried = options_.cases.forCompilers
                         ? std::make_shared<Steering::TraitCounts>(store_.state.traitSets)
                         : nullptr;
  for (std::size_t index = 0; index < packs_.size(); ++index)
    plan.steering.emplace_back(store_.state, tried, options_.targets[index],
                               packs_[index].isInUse());
  return plan;
}

void Pipeline::openRound() {
  const std::uint64_t wanted =
      std::clamp(next_ / kRoundsPerDoubling, kFewestTestsInRound * options_.cases.spacingAt(next_),
                 kLargestRound);
  const std::uint64_t count =
      stock(std::min(wanted, options_.share().value_or(~std::uint64_t{0}) - next_));
  hasGraphs_ = count > 0;
  if (!hasGraphs_) return;
  Step& step = steps_.emplace_back(Round{planRound(), next_, count});
  auto& round = std::get<Round>(step.work);
  round.batches = round.plan.batchesFor(next_, count);
  step.unfinished = round.batches.size();
  next_ += count;
  ++openRounds_;
  for (Batch& batch : round.batches) {
    post(step, OraclePool::Urgency::Search, [this, &round, &batch](Oracle& oracle) {
      round.plan.perform(oracle, batch);
      openRuns_ += runsIn(batch);
    });
  }
}

bool Pipeline::concludeOne() {
  bool isFirstRound = true;
  for (auto step = steps_.begin(); step != steps_.end(); ++step) {
    auto* const round = std::get_if<Round>(&step->work);
    if (step->unfinished > 0 || (round != nullptr && !isFirstRound)) {
      if (isOrdered()) return false;
      isFirstRound &= round == nullptr;
      continue;
    }
    if (round != nullptr) {
      conclude(*round);
    } else {
      auto& [task, resolution, taken] = std::get<Task>(step->work);
      if (task.purpose != TriageTask::Purpose::Attribute &&
          triage_.hasGroupLike(task.suspect.finding))
        spentOnLookAlikes_ += taken;
      mayHaveTasks_ |= triage_.conclude(task, resolution);
    }
    steps_.erase(step);
    mayFinish_ = true;
    return true;
  }
  return false;
}

void Pipeline::conclude(Round& round) {
  std::vector<std::vector<Attempt*>> attempts(round.count);
  std::vector<bool> isUnfinished(round.count);
  for (Batch& batch : round.batches) {
    openRuns_ -= runsIn(batch);
    for (const std::uint64_t position : batch.positions) {
      if (!batch.wasBegun) isUnfinished[position - round.first] = true;
    }
    for (Attempt& attempt : batch.attempts) {
      if (attempt.verdict.wasCutShort()) isUnfinished[attempt.position - round.first] = true;
      attempts[attempt.position - round.first].push_back(&attempt);
    }
  }
  // A count is a promise, so a resume must start at the first case that was not finished.
  const bool hasEnded = deadlines_.search.passed() || !isAnyTargetInService();
  for (std::uint64_t offset = 0; offset < round.count; ++offset) {
    std::vector<Attempt*>& ofCase = attempts[offset];
    const bool isCut =
        hasEnded && (isUnfinished[offset] || (ofCase.empty() && !isAnyTargetInService()));
    isPastGap_ |= isCut && isOrdered();
    std::erase_if(ofCase, [](const Attempt* attempt) {
      return attempt->verdict.wasSkippedAs(Skip::Cause::Interrupted);
    });
    // Past the gap a case will be counted when it is run again, but its failure is kept now.
    if (!isPastGap_ && !(isCut && ofCase.empty())) {
      stream_.done = round.first + offset + 1;
      recordCase(store_, options_, triage_, ofCase);
    }
    for (Attempt* attempt : ofCase) {
      if (attempt->scheduled.tags.features().has(Feature::HashedPath))
        packs_[attempt->target].note(attempt->scheduled.testCase, attempt->verdict);
      if (attempt->triaged) triage_.conclude(attempt->triaged->first, attempt->triaged->second);
    }
  }
  graphs_.release(options_.cases.indexAt(round.first + round.count));
  --openRounds_;
  mayHaveTasks_ = mayAudit_ = true;
}

}  // namespace cfgsmith
