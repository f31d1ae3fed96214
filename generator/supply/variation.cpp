#include "generator/supply/variation.hpp"

#include "generator/edits.hpp"
#include "model/canonical.hpp"
#include "model/check.hpp"

namespace cfgsmith {
namespace {

void wander(Graph& graph, std::uint32_t edits, const Constraint& within, Random& random) {
  for (; edits > 0; --edits) {
    Graph changed = graph;
    editSome(changed, random);
    if (within.satisfiedBy(changed)) graph = std::move(changed);
  }
}

// A validator has little trouble with a graph that breaks many rules.
Graph nearMiss(const Graph& graph, Random& random) {
  static const PredicateSet kRules = RuleSet::specification().rules();
  Graph changed = graph;
  editSome(changed, random);
  if (failing(changed, kRules).count() <= 1) return changed;
  changed = graph;
  edit(changed, random);
  return changed;
}

}  // namespace

Constraint forCompilers(Constraint constraint) {
  constraint.hold |= RuleSet::specification().valid();
  return constraint;
}

void varyForCompilers(Graph& graph, const Constraint& within, Random& random) {
  if (random.oneIn(2)) wander(graph, random.between(2, 24), within, random);
}

Graph varyForValidators(Graph graph, const Constraint& within, Random& random) {
  if (random.oneIn(4)) wander(graph, 4, within, random);
  return canonical(random.oneIn(5) ? graph : nearMiss(graph, random));
}

}  // namespace cfgsmith
