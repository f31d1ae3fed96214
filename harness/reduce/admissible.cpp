#include "harness/reduce/admissible.hpp"

#include "harness/oracle/expectation.hpp"
#include "model/check.hpp"

namespace cfgsmith {

Admissible admissibleFor(const Finding& failure) {
  static const PredicateSet kModel = RuleSet::model().rules();
  const SpirvVersion version = failure.source.recipe.version;
  const bool skeletal = failure.skeletal;
  if (skeletal && failure.fault.kind != FaultKind::RejectsValid) {
    const PredicateSet allowed = expectationFor(failure.graph(), version).broken;
    return [=](const Graph& graph) {
      return (expectationFor(graph, version).broken & ~allowed).none();
    };
  }
  // What the model allows stays so, as users check findings with it.
  const auto isInModel = [](const Graph& function) { return matches(function, kModel); };
  const PredicateSet kept =
      std::ranges::all_of(failure.source.recipe.functions, isInModel) ? kModel : PredicateSet();
  return [=](const Graph& graph) {
    const bool valid = skeletal ? expectationFor(graph, version).must == Expectation::Must::Accept
                                : clearlyValid(graph, version);
    return valid && matches(graph, kept);
  };
}

}  // namespace cfgsmith
