#include "generator/statistics.hpp"

#include "model/canonical.hpp"
#include "model/check.hpp"

namespace cfgsmith {

void Statistics::add(const Graph& graph) {
  ++graphs;
  distinct.insert(fingerprint(canonical(graph)));
  ++sizes[graph.size()];
  ++profiles[Profile::of(graph)];
  deepest = std::max(deepest, nestingDepth(graph));
  const TraitSet traits = traitsOf(graph);
  for (std::size_t trait = 0; trait < withTrait.size(); ++trait)
    withTrait[trait] += traits[trait] ? 1 : 0;
  const PredicateSet broken = failing(graph, rules.rules());
  valid += broken.none() ? 1 : 0;
  for (PredicateId rule = 0; rule < breakingAlone.size(); ++rule) {
    if (!broken[rule]) continue;
    breakingAlone[rule] += broken.count() == 1 ? 1 : 0;
  }
}

}  // namespace cfgsmith
