#pragma once

#include <set>

#include "corpus/store.hpp"
#include "harness/triage/audits.hpp"
#include "harness/triage/controls.hpp"
#include "harness/triage/triage_snapshot.hpp"

namespace cfgsmith {

// Takes every failure to a group or to a tally. Until then it is one of the state's suspects.
// One thread uses it, and hands out tasks and snapshots to the others.
class Triage {
 public:
  Triage(Store& store, const std::vector<TargetInfo>& targets);

  [[nodiscard]] std::shared_ptr<const TriageSnapshot> snapshot() const;
  // Learns from a run of the search. The case is null if it ran in a pack.
  void noteRun(std::size_t target, const Case* source, const CaseTags& tags,
               const Verdict& verdict);
  void notePack(std::size_t target, const Case& pack, const Verdict& verdict);

  // What to do besides the tasks not yet concluded, at most one investigation for each symptom.
  // Without time to reduce, only a symptom that has no group is worth one.
  std::vector<TriageTask> plan(bool timeToReduce, bool timeToAudit);
  // Returns whether that settled anything.
  bool conclude(const TriageTask& task, Resolution& resolution);

  [[nodiscard]] bool hasGroupLike(const Finding& failure) const;
  // The suspects that a target in service could still settle.
  [[nodiscard]] std::size_t backlog() const;

  std::function<void(const Group&)> onNewGroup = [](const Group&) {};

 private:
  struct Symptom {
    std::size_t target;
    Fault fault;
  };

  [[nodiscard]] bool isTaken(std::size_t target, const Fault& fault) const;
  [[nodiscard]] std::optional<std::size_t> indexInService(const TargetId& id) const;
  [[nodiscard]] TriageTask measurementOf(const Group& group, std::size_t target) const;
  void retire(const TriageTask& task);
  void file(const TriageTask& task, Resolution::Found found);
  void concludeMeasurement(const TriageTask& task, Resolution& resolution);
  void dismiss(const TriageTask& task, const Verdict& verdict);

  Store& store_;
  CampaignState& state_;
  const std::vector<TargetInfo>& targets_;
  // By target.
  std::vector<bool> beenSlow_;
  std::vector<int> doubtfulFaults_;
  // What the tasks under way are about.
  std::set<std::uint64_t> takenSuspects_;
  std::vector<Symptom> takenSymptoms_;
  ControlKeeper controls_{state_};
  Audits audits_;
};

}  // namespace cfgsmith
