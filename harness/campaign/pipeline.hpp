// Keeps a campaign's jobs busy. One thread owns the state: it opens rounds of the search and tasks
// of triage, which others work on with snapshots, and concludes them when they are done. Several
// are open at once, so no job waits for the end of another's work.
//
// With a count, what is opened follows from what has been concluded, and that goes strictly in
// order, so a seed gives the same findings for any number of jobs. Without one, a round is opened
// whenever a job is free, and a task is concluded whenever it ends. Finishing a finding changes
// nothing else, so it is always concluded whenever it ends.
#pragma once

#include <list>

#include "harness/campaign/oracle_pool.hpp"
#include "harness/campaign/search.hpp"
#include "harness/triage/finisher.hpp"

namespace cfgsmith {

class Pipeline {
 public:
  struct Deadlines {
    Deadline search;
    Deadline reduction;
    Deadline finishing;
  };
  // Called often, with the runs that the state lacks as yet, and whether it must be stored now.
  using KeepBooks = std::function<void(std::uint64_t openRuns, bool mustCommit)>;

  Pipeline(Store& store, const CampaignOptions& options, GraphSupply& graphs, OraclePool& oracles,
           Stream& stream, Deadlines deadlines, KeepBooks keepBooks);
  ~Pipeline();

  // Until the count or the time is reached, and nothing is left to triage or finish.
  void run();

 private:
  struct Round {
    RoundPlan plan;
    std::uint64_t first;
    std::uint64_t count;
    std::vector<Batch> batches;
  };
  struct Task {
    TriageTask task;
    Resolution resolution;
    Seconds taken{};
  };
  struct Step {
    explicit Step(std::variant<Task, Round> what) : work(std::move(what)) {}

    std::variant<Task, Round> work;
    std::atomic<std::size_t> unfinished = 1;
  };
  struct Finishing {
    Finisher::Task task;
    Seconds taken{};
    std::atomic<bool> isDone = false;
  };

  [[nodiscard]] bool isOrdered() const { return options_.count.has_value(); }
  [[nodiscard]] bool isAnyTargetInService() const;
  [[nodiscard]] bool searchGoesOn() const;
  [[nodiscard]] bool wantsRound() const;
  [[nodiscard]] bool hasTimeForLookAlikes() const;
  [[nodiscard]] bool isWithinShare(Seconds spent) const;
  [[nodiscard]] bool hasRoomToFinish() const;
  void open();
  void openFinishings();
  bool concludeFinishings();
  void openTasks();
  void openRound();
  std::uint64_t stock(std::uint64_t wanted);
  RoundPlan planRound();
  void post(Step& step, OraclePool::Urgency urgency, OraclePool::Work work);
  bool concludeOne();
  void conclude(Round& round);
  void keepBooks(bool mustCommit = false) { keepBooks_(openRuns_, mustCommit); }

  Store& store_;
  const CampaignOptions& options_;
  GraphSupply& graphs_;
  OraclePool& oracles_;
  Stream& stream_;
  Deadlines deadlines_;
  KeepBooks keepBooks_;
  Triage triage_;
  Finisher finisher_;
  std::vector<PackSizer> packs_;  // By target.

  std::list<Step> steps_;
  std::list<Finishing> finishings_;
  std::size_t openRounds_ = 0;
  std::uint64_t next_;  // The first position that is in no round yet.
  bool hasGraphs_ = true;
  bool isPastGap_ = false;
  bool mayHaveTasks_ = true;
  bool mayFinish_ = true;
  bool mayAudit_ = false;
  bool wasSearching_ = true;
  Clock::time_point start_ = Clock::now();
  Seconds spentOnLookAlikes_{};
  Seconds spentOnFinishing_{};
  std::atomic<std::uint64_t> openRuns_ = 0;
};

}  // namespace cfgsmith
