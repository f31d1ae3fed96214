#pragma once

#include "corpus/store.hpp"
#include "harness/oracle/oracle.hpp"
#include "harness/triage/audits.hpp"
#include "harness/triage/controls.hpp"
#include "harness/triage/resolution.hpp"

namespace cfgsmith {

// Takes every failure to a group or to a tally. Until then it is one of the state's suspects.
// Members that are const may run in parallel with each other.
class Triage {
 public:
  Triage(Store& store, const std::vector<TargetInfo>& targets);

  // The wait for a test's first run.
  [[nodiscard]] double patienceFor(Oracle& oracle, std::size_t target, const CaseTags& tags) const;
  // Learns from a run of the search, which also earns its target a share of an audit.
  void noteRun(std::size_t target, const Case& source, const CaseTags& tags,
               const Verdict& verdict);

  // What to do next, at most one investigation for each symptom. Without time to reduce, only a
  // symptom that has no group is worth one.
  std::vector<TriageTask> plan(bool timeToReduce, bool timeToAudit);
  [[nodiscard]] Resolution perform(Oracle& oracle, const TriageTask& task,
                                   const Deadline& deadline) const;
  // Returns whether any of them was settled.
  bool conclude(std::vector<std::pair<const TriageTask*, Resolution*>> results);

  // The suspects that a target in service could still settle.
  [[nodiscard]] std::size_t backlog() const;

  std::function<void(const Group&)> onNewGroup = [](const Group&) {};

 private:
  struct Record {
    bool beenSlow = false;  // A short wait has run out on a test that does not hang.
    int doubtfulFaults = 0;
  };

  [[nodiscard]] std::optional<std::size_t> targetInService(const TargetId& id) const;
  [[nodiscard]] bool hasGroupLike(const Finding& failure) const;
  [[nodiscard]] TriageTask measurementOf(const Group& group, std::size_t target) const;
  bool concludeOne(const TriageTask& task, Resolution& resolution);
  void file(const TriageTask& task, Resolution::Found found);
  void concludeMeasurement(const TriageTask& task, Resolution& resolution);
  void dismiss(const TriageTask& task, const Verdict& verdict);

  Store& store_;
  CampaignState& state_;
  const std::vector<TargetInfo>& targets_;
  std::vector<Record> records_;
  ControlKeeper controls_{state_};
  Audits audits_;
};

}  // namespace cfgsmith
