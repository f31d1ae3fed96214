#pragma once

#include "harness/oracle/oracle.hpp"

namespace cfgsmith {

// Targets, of which one must pass a test before it joins a regression corpus.
class Witnesses {
 public:
  // Throws an InputError if one cannot be set up, or runs no tests.
  Witnesses(const std::vector<std::string>& names, const WorkerSetup& setup, Seconds timeLimit);

  // Nothing if one of them passes the test, and otherwise what each did.
  std::optional<std::string> objectionTo(const Recipe& recipe);

 private:
  std::vector<TargetInfo> targets_;
  Oracle oracle_;
};

}  // namespace cfgsmith
