#pragma once

#include <map>

#include "harness/execution/lane.hpp"
#include "harness/oracle/prepared_case.hpp"

namespace cfgsmith {

inline constexpr Seconds kDefaultTimeLimit{2};
// Patience is a wait in time limits. A hang must outlast this, so that a busy machine raises no
// alarm.
inline constexpr double kFullPatience = 4;
// The wait at a test's first run. Waiting out each hang in full would eat the campaign.
inline constexpr double kFirstLookPatience = 0.25;

// Compilers take more than linear time, but a limit cannot grow without end. Past this size, what
// outlasts it may only be slow.
bool isTooLargeToTime(const Job& job);

class Oracle;

// The other threads of a campaign.
class Colleagues {
 public:
  virtual ~Colleagues() = default;
  // How many could be spared just now.
  [[nodiscard]] virtual std::size_t spare() const = 0;
  // Calls work(oracle, index) for each index, on the caller's oracle and on those of others.
  virtual void share(Oracle& own, std::size_t count,
                     const std::function<void(Oracle&, std::size_t)>& work) = 0;
};

// One thread's workers, and the judgement of what they answer.
class Oracle {
 public:
  // The software drivers among `targets` give second opinions on a tool's output; if there are
  // none, the machine's do.
  Oracle(WorkerSetup setup, const std::vector<TargetInfo>& targets, Seconds timeLimit,
         std::shared_ptr<Lane> lane = std::make_shared<Lane>());

  // A tool's wrong result rests on the interpreter alone here.
  Verdict look(const TargetInfo& target, PreparedCase& prepared, double patience = kFullPatience);
  // It waits less than the pack's size would allow, as one that is slow can be split.
  Verdict glanceAtPack(const TargetInfo& target, PreparedCase& pack);
  // What a finding must pass: a fresh worker, full patience and second opinions. The worker runs
  // the `earlier` jobs first.
  Verdict confirm(const TargetInfo& target, PreparedCase& prepared,
                  std::span<const Job> earlier = {});

  // A pass if its module is valid enough to be interpreted, or to go to a compiler.
  const Verdict& clearanceOf(PreparedCase& prepared);

  // From `least` up, as the target's runs have been slow. Hardware always gets full patience.
  double patienceFor(const TargetInfo& target, double least);
  // For each attempt at reducing a fault. Unless it is a hang, the last run was of this case.
  double patienceToReduce(const TargetInfo& target, PreparedCase& prepared, FaultKind kind);
  // How much the target's last run needed, which was of this case.
  double patienceNeeded(const TargetInfo& target, PreparedCase& prepared);
  std::vector<Job> takeJobsBeforeDeath(const TargetInfo& target) {
    return endpoint(target).takeJobsBeforeDeath();
  }
  // Whether the case has just been seen to lose the device alone, so that `confirm` need not try.
  [[nodiscard]] bool hasProvenLoss(const TargetInfo& target, const Job& job) const;

  [[nodiscard]] const WorkerSetup& setup() const { return setup_; }

  // From then on every run is Interrupted.
  Deadline stop;
  Colleagues* colleagues = nullptr;
  // A thread holds it while it uses an oracle whose lane others share.
  std::unique_lock<std::mutex> turn;

 private:
  struct ProvenLoss {
    std::string target;
    Words module;
    Fault fault;
  };

  Endpoint& endpoint(const TargetInfo& target);
  [[nodiscard]] Seconds timeLimitFor(const Job& job) const;
  Verdict judge(const TargetInfo& target, PreparedCase& prepared, double patience, bool confirming);
  // Runs a job, and gives the outcome to `onAnswer` unless the target could not be asked.
  Verdict ask(const TargetInfo& target, const Job& job, double patience, bool confirming,
              const std::function<Verdict(Outcome)>& onAnswer);
  std::vector<Verdict> askDrivers(const Test& original, const Test& changed);

  WorkerSetup setup_;
  std::optional<std::vector<TargetInfo>> drivers_;
  Seconds timeLimit_;
  std::shared_ptr<Lane> lane_;
  std::map<std::string, RemoteWorker> remotes_;
  std::optional<ProvenLoss> provenLoss_;
};

}  // namespace cfgsmith
