#pragma once

#include <absl/container/flat_hash_set.h>

#include <map>

#include "model/predicate.hpp"
#include "model/traits.hpp"

namespace cfgsmith {

// What a set of graphs covers.
struct Statistics {
  explicit Statistics(const RuleSet& ruleSet) : rules(ruleSet) {}
  void add(const Graph& graph);

  RuleSet rules;
  std::uint64_t graphs = 0;
  std::uint64_t valid = 0;
  absl::flat_hash_set<std::uint64_t> distinct;
  std::map<BlockId, std::uint64_t> sizes;
  std::map<Profile, std::uint64_t> profiles;
  std::uint32_t deepest = 0;
  std::vector<std::uint64_t> withTrait = std::vector<std::uint64_t>(traitNames().size());
  std::vector<std::uint64_t> breakingAlone = std::vector<std::uint64_t>(predicates().size());
};

}  // namespace cfgsmith
