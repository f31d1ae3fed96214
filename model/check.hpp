#pragma once

#include <string>
#include <vector>

#include "model/graph.hpp"
#include "model/predicate.hpp"

namespace cfgsmith {

// Those of the asked predicates that are false of the graph.
PredicateSet failing(const Graph& graph, const PredicateSet& asked);

// Whether all of `hold` are true and all of `fail` false. Stops at the first that is not.
bool matches(const Graph& graph, const PredicateSet& hold, const PredicateSet& fail = {});

struct Failure {
  PredicateId predicate;
  std::vector<BlockId> blocks;  // Where it first fails.
  std::string sentence;
};

// Sentences call blocks by their names, or else by their numbers.
std::vector<Failure> explain(const Graph& graph, const PredicateSet& asked,
                             std::span<const std::string> blockNames = {});

struct Validity {
  PredicateSet broken;
  PredicateSet unclear;  // Only if nothing is broken.
  PredicateSet unmet;

  [[nodiscard]] bool valid() const { return broken.none(); }
};

Validity check(const Graph& graph, const RuleSet& rules);

}  // namespace cfgsmith
