#include "harness/oracle/expectation.hpp"

#include <fmt/core.h>

#include "model/analysis.hpp"
#include "model/check.hpp"
#include "model/rules/declarations.hpp"
#include "model/rules/specification.hpp"
#include "model/traits.hpp"
#include "spirv/graphs.hpp"
#include "spirv/validation.hpp"

namespace cfgsmith {
namespace {

using enum Expectation::Must;

// spirv-val excuses a fork without a merge instruction if it has met either label before, and does
// not look at unreachable ones.
bool everyBareForkIsExcused(const Graph& graph) {
  return analyse(graph, [](auto& g, auto) {
    return !(rules::bareForks(g) & g.reachable).any([&](BlockId fork) {
      return !rules::declaredBy(g, g.succ[fork]).some() &&
             g.pred(g.succ[fork]).within(g.only(fork));
    });
  });
}

bool onlyUnreachableSwitchesLackMerges(const Graph& graph) {
  return analyse(graph, [](auto& g, auto) { return rules::outDegree(g, g.reachable | g.headers); });
}

}  // namespace

Expectation expectationFor(const Graph& graph, SpirvVersion version) {
  // Validators count nesting their own way, so stay well short of the limit of 1,023.
  constexpr BlockId kDeepestJudged = 500;
  static const std::array kRules{RuleSet::specification(), RuleSet::specification(kNewestSpirv)};
  static const PredicateSet kModel = RuleSet::model().rules();
  static const PredicateSet kBareForks = kRules[0].select({"SelectionsAreStructured"});
  static const PredicateSet kRepeats = kRules[0].select({"RepeatedSwitchTargetsAreAdjacent"});
  static const PredicateSet kDegree = kRules[0].select({"OutDegree"});
  // SPIRV-Tools pull request 5800 settles this doubt for validators: such a graph is valid.
  static const PredicateSet kSettled = kRules[0].select({"OnlyReachableBlocksContinue"});
  static const PredicateSet kSelfContinue = kRules[0].select({"OnlyBranchesCloseCycles"});
  static const PredicateSet kOnConstructs =
      kRules[0].select({"ExitingTheConstruct", "BranchesBetweenConstructs",
                        "ConstructContainsAnotherHeader", "BranchToContinue"});
  const RuleSet& rules = kRules[version == kNewestSpirv ? 1 : 0];

  const PredicateSet failed = failing(graph, rules.valid() | kModel);
  PredicateSet broken = failed & rules.rules();
  // Under this doubt post-dominance can hold vacuously, which leaves the constructs undefined.
  if ((failed & kSelfContinue).any()) broken &= ~kOnConstructs;
  const auto byFirst = [](std::string_view lead, const PredicateSet& cause) {
    return fmt::format("{} ({})", lead, namesOf(cause).front());
  };
  const std::string model = (failed & kModel).none() == broken.none() ? ""
                            : broken.none() ? byFirst("only the model forbids it", failed & kModel)
                                            : byFirst("only the model allows it", broken);
  if (broken.none()) {
    if (const PredicateSet doubts = failed & rules.doubts() & ~kSettled; doubts.any())
      return {Either, {}, byFirst("the specification is unclear", doubts)};
    if (graph.size() > kDeepestJudged && nestingDepth(graph) > kDeepestJudged)
      return {Either, {}, "nested near the limit"};
    return {Accept, {}, model};
  }
  broken &= ~kRepeats;
  if (broken.none()) return {Either, {}, "spirv-val allows repeated targets apart"};
  if ((broken & kBareForks).any() && everyBareForkIsExcused(graph)) broken &= ~kBareForks;
  if ((broken & kDegree).any() && onlyUnreachableSwitchesLackMerges(graph)) broken &= ~kDegree;
  if (broken.none()) return {Either, {}, "spirv-val allows this fork without a merge"};
  return {Reject, broken, model};
}

std::optional<std::string> outputError(const Words& output) {
  const Words module = withoutReconvergenceMode(output);
  auto error = validationError(module);
  if (error && !concernsStructure(*error)) return error;
  for (const FunctionGraph& function : graphsOf(module)) {
    if (const Violation* const flaw = function.shapeless()) return error.value_or(flaw->sentence);
    const Expectation expectation = expectationFor(function.graph, versionOf(module));
    if (expectation.must == Reject)
      return error ? *error : explain(function.graph, expectation.broken).front().sentence;
    // The validator's objection kept it from looking further.
    if (error && !function.violations.empty()) return function.violations.front().sentence;
  }
  return error ? errorBeyondStructure(module) : std::nullopt;
}

}  // namespace cfgsmith
