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
  };

  Finisher(Store& store, const std::vector<TargetInfo>& targets)
      : store_(store), targets_(targets) {}

  // New groups come first. None comes twice, even if it could not be finished.
  std::optional<Task> next();
  // Any thread may do this.
  void perform(Oracle& oracle, Task& task, const Deadline& deadline) const;
  void conclude(Task task);

 private:
  Store& store_;
  const std::vector<TargetInfo>& targets_;
  std::set<std::string> seen_;
};

}  // namespace cfgsmith
