#include "harness/triage/trigger_search.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {

namespace {

Reduction reductionOf(std::function<bool(const Case&)> stillFails) {
  return {std::move(stillFails), [](const Graph& graph) { return clearlyValid(graph); }, true, 900};
}

bool hasMarks(const Case& candidate, const std::vector<std::string>& names) {
  return CaseTags::named(names).value().within(CaseTags::of(candidate.recipe, candidate.passes));
}

// The shapes of some random cases that have the bug, once they are reduced.
std::set<std::string> shapesOf(const std::function<bool(const Case&)>& bug) {
  Random random(22);
  std::set<std::string> shapes;
  for (int reduced = 0; reduced < 8;) {
    const Case large{Recipe::of(clearlyValidGraph(16, random), Features::draw(random, false), {},
                                random.next())};
    if (!bug(large)) continue;
    Reduction reduction = reductionOf(bug);
    shapes.insert(neededMarks(reduce(large, reduction), reduction).text());
    ++reduced;
  }
  return shapes;
}

}  // namespace

TEST_CASE("Reduction keeps the fault and drops the rest", "[harness]") {
  Random random(20);
  const auto bug = [](const Case& c) {
    return hasMarks(c, {"loop-in-switch", "phi", "--merge-blocks"});
  };
  for (int reduced = 0; reduced < 20;) {
    const Case large{
        Recipe::of(clearlyValidGraph(60, random), Features::draw(random, false), {5}, 0),
        {"--ccp", "--merge-blocks", "--ssa-rewrite"}};
    if (!bug(large)) continue;
    Reduction reduction = reductionOf(bug);
    const Case small = reduce(large, reduction);
    INFO(describe(small.recipe));
    CHECK(small.recipe.subject().size() <= 6);
    CHECK(small.recipe.features == Features{Feature::Phi});
    CHECK(small.recipe.choices.size() <= 1);
    CHECK(small.passes == std::vector<std::string>{"--merge-blocks"});
    ++reduced;
  }
}

TEST_CASE("A fault that needs features on one block is reduced without losing them", "[harness]") {
  const auto bug = [](const Case& c) {
    return std::ranges::any_of(instrument(c.recipe).functions, [](const Function& function) {
      return std::ranges::any_of(function.plans, [](const BlockPlan& plan) {
        return plan.rotation == 2 && plan.control == 1 && plan.decider == Decider::Constant;
      });
    });
  };
  Random random(23);
  for (int reduced = 0; reduced < 10;) {
    const Case large{Recipe::of(clearlyValidGraph(30, random), Features::draw(random, false), {},
                                random.next())};
    if (!bug(large)) continue;
    Reduction reduction = reductionOf(bug);
    const Recipe small = reduce(large, reduction).recipe;
    INFO(describe(small));
    CHECK(small.subject().size() <= 4);
    CHECK(small.features ==
          Features{Feature::Values, Feature::Rotation, Feature::Constants, Feature::ControlMasks});
    ++reduced;
  }
}

TEST_CASE("One bug gets one shape, of only the traits that it needs", "[harness]") {
  CHECK(shapesOf([](const Case& c) {
          return hasMarks(c, {"return-in-loop"}) && terminates(c.recipe.subject());
        }) == Names{"loop, return-in-loop"});
  CHECK(shapesOf([](const Case& c) {
          return hasMarks(c, {"loop", "values"});
        }) == Names{"loop, values"});
  CHECK(shapesOf([](const Case& c) { return hasMarks(c, {"fall-through"}); }) ==
        Names{"switch, fall-through"});
}

TEST_CASE("A feature that only stands in for a trait is not part of the shape", "[harness]") {
  const Case reduced{
      Recipe::of(graphOf("e:h h:c,m/Lm,c c:h m:"), {Feature::Phi, Feature::SilentBlocks}, {}, 0)};
  Reduction reduction = reductionOf([](const Case& c) {
    return hasMarks(c, {"loop", "phi", "silent-blocks"}) ||
           hasMarks(c, {"phi", "conditional-back-edge"});
  });
  CHECK(neededMarks(reduced, reduction).text() == "loop, phi");
}

TEST_CASE("A bug that needs what no trait names keeps the traits of its case", "[harness]") {
  const Case reduced{Recipe::of(graphOf("e:a,b/Sm a: b:m m:"), {Feature::Phi}, {}, 0)};
  Reduction reduction = reductionOf([](const Case& c) {
    return hasMarks(c, {"phi"}) && Profile::of(c.recipe.subject()).returns == 2;
  });
  CHECK(neededMarks(reduced, reduction).text() == "selection, phi");
}

TEST_CASE("A trait is kept when its absence only sets off another bug", "[harness]") {
  const Case reduced{Recipe::of(graphOf("e:a,b/Sm a:b b:m m:"), {}, {}, 0)};
  Reduction reduction = reductionOf([](const Case& c) {
    return hasMarks(c, {"early-join"}) || hasMarks(c, {"repeated-target"});
  });
  CHECK(contains(neededMarks(reduced, reduction).text(), "early-join"));
}

}  // namespace cfgsmith::test
