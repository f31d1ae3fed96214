#pragma once

#include <set>

#include "corpus/store.hpp"
#include "harness/oracle/oracle.hpp"

namespace cfgsmith {

// Hands out the groups whose findings are yet to be made fit to be filed, and stores what comes of
// them. It changes nothing that the search or triage goes by, so the order does not matter.
class Finisher {
 public:
  struct Task {
    std::string group;
    const TargetInfo* target;
    Finding finding;
    Deadline deadline;
    bool isRationed = false;  // Its deadline leaves time for the others.
  };

  Finisher(Store& store, const std::vector<TargetInfo>& targets)
      : store_(store), targets_(targets) {}

  // New groups come first, each with its share of the time left. One that this cuts short comes
  // again after the rest. At the `lastCall`, so do those whose cases are yet to be reduced.
  std::optional<Task> next(const Deadline& end, int jobs, bool lastCall);
  // Any thread may do this.
  void perform(Oracle& oracle, Task& task) const;
  void conclude(Task task);

 private:
  Store& store_;
  const std::vector<TargetInfo>& targets_;
  std::set<std::string> seen_;
  std::set<std::string> cutShort_;
};

}  // namespace cfgsmith
