#pragma once

#include "corpus/store.hpp"
#include "harness/triage/investigation.hpp"

namespace cfgsmith {

struct Suspect {
  std::size_t target;
  Case testCase;
  Verdict trial;
  CaseTags marks;
  std::uint64_t count = 1;  // With the failures that wait on its verdict; 0 if already counted.
};

// Decides which failures are worth an investigation, and files the rest under known groups. One
// that finds a new group is free. A target earns the others by running new cases, so a frequent bug
// never starves the search.
class Triage {
 public:
  Triage(Store& store, const std::vector<TargetInfo>& targets);

  void creditRun(std::size_t target);
  void report(Suspect suspect);

  // The suspects to investigate next. With no time to reduce them, only symptoms with no group are
  // worth it.
  std::vector<Suspect> takeDue(bool timeToReduce);
  void conclude(const Suspect& suspect, const Investigation& investigation);
  // Files what still waits under the nearest group.
  void close();

 private:
  std::int64_t& creditFor(const Suspect& suspect);
  Group* groupFor(const Suspect& suspect);
  Group* nearestGroup(const Suspect& suspect);
  [[nodiscard]] static bool sameSymptom(const Suspect& left, const Suspect& right);

  Store& store_;
  const std::vector<TargetInfo>& targets_;
  // Hangs are so dear that they have an account of their own.
  struct Credit {
    std::int64_t forHangs = 0;
    std::int64_t forOthers = 1000;
  };
  std::vector<Credit> credit_;
  std::vector<Suspect> waiting_;
};

}  // namespace cfgsmith
