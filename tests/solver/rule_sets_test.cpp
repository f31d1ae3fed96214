#include "solver/graph_solver.hpp"

#include "tests/helpers.hpp"

namespace cfgsmith::test {

namespace {

// The rules of `strict` that some graph of up to 5 blocks breaks though it satisfies `lenient`.
// Z3 proves that there are no others.
Names brokenDespite(const PredicateSet& lenient, const PredicateSet& strict) {
  PredicateSet found;
  for (BlockId size = 1; size <= 5; ++size) {
    while (true) {
      GraphSolver solver(
          Space::of(size, 4, lenient),
          [&](Encoding& any) { return matches(any, lenient) && !matches(any, strict & ~found); },
          0);
      if (solver.solve(kAnyWork, {}) == Answer::Unsatisfiable) break;
      REQUIRE(matches(solver.graph(), lenient));
      const PredicateSet broken = failing(solver.graph(), strict & ~found);
      REQUIRE(broken.any());
      found |= broken;
    }
  }
  return names(found);
}

}  // namespace

TEST_CASE("On small graphs the model and the specification differ only as documented",
          "[solver][slow][CFGSMITH_LONG_TESTS]") {
  const PredicateSet model = RuleSet::model().rules();
  const RuleSet specification = RuleSet::specification();
  const PredicateSet reachable = specification.meaningOf("AllReachable");
  CHECK(brokenDespite(model | reachable, specification.valid()) ==
        Names{"SelectionsAreStructured"});
  Names stricter{"AvoidConditionalBrancOnLoopHeaderThatDoesNotTargetAMergeOrContinue",
                 "NobranchBetweenCaseConstructs", "OneBackEdgeBranchingToLoopHeader"};
  CHECK(brokenDespite(specification.valid() | reachable, model) == stricter);

  // The rest need an unreachable block.
  stricter.insert({"ExitingTheConstruct", "OrderOfOpSwitchTargetOperands"});
  CHECK(brokenDespite(specification.valid(), model) == stricter);
  CHECK(brokenDespite(model, specification.valid()) ==
        Names{"ExitingTheConstruct", "FallThroughLeavesNoInnerConstruct",
              "MergeDiffersFromContinue", "OnlyReachableBlocksContinue", "OpLoopMergeSecondToLast",
              "OpSelectionMergeSecondToLast", "OutDegree", "SelectionsAreStructured",
              "UniqueMergeBlock", "UnreachableBlocksAreInert", "UnreachableCyclesHaveLoopHeaders"});
}

}  // namespace cfgsmith::test
