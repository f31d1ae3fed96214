#pragma once

#include "harness/reduce/admissible.hpp"
#include "support/deadline.hpp"

namespace cfgsmith {

struct Reduction {
  // Whether a case still shows the fault. It is asked only of cases that are `admissible`.
  std::function<bool(const Case&)> stillFails;
  Admissible admissible;
  bool hasTest = true;  // Otherwise only the graph and the version matter.
  std::size_t attemptsLeft = 0;
  Deadline deadline;
};

// What is left of a case's features. Calls go only with their functions, so they stay.
Features remaining(const Features& features, Features unwanted);

// Shrinks the pack, passes, functions, features, graphs, invocations and paths, until nothing more
// goes or the attempts or time run out. It never adds an ingredient that the case lacked.
Case reduce(Case failing, Reduction& reduction);

}  // namespace cfgsmith
