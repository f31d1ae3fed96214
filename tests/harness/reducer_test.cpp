#include "harness/reduce/reducer.hpp"
#include "harness/reduce/removal.hpp"
#include "harness/triage/trigger_search.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {

namespace {

Reduction reductionOf(std::function<bool(const Case&)> stillFails) {
  return {std::move(stillFails), [](const Graph& graph) { return clearlyValid(graph); }, true, 900};
}

// Compilers differ in the order in which they evaluate arguments.
Recipe randomRecipe(BlockId size, SpirvVersion version, Random& random) {
  const std::uint64_t seed = random.next();
  const Features features = Features::draw(random, false);
  return Recipe::of(clearlyValidGraph(size, random), features, version, seed);
}

bool hasTags(const Case& candidate, const std::vector<std::string>& names) {
  return CaseTags::named(names).within(CaseTags::of(candidate));
}

Trigger triggerOf(const Case& reduced, const std::function<bool(const Case&)>& bug) {
  const auto tryCase = [&](const Case& c) { return bug(c) ? Reaction::Fails : Reaction::Passes; };
  return findTrigger(
      reduced, {[&](const Inquiry& inquiry) { inquiry(tryCase); }, reductionOf(bug).admissible});
}

// The shapes of some random cases that have the bug, once they are reduced.
std::set<std::string> shapesOf(const std::function<bool(const Case&)>& bug) {
  Random random(22);
  std::set<std::string> shapes;
  for (int reduced = 0; reduced < 8;) {
    const Case large{randomRecipe(16, {}, random)};
    if (!bug(large)) continue;
    Reduction reduction = reductionOf(bug);
    shapes.insert(triggerOf(reduce(large, reduction), bug).needed.text());
    ++reduced;
  }
  return shapes;
}

}  // namespace

TEST_CASE("Reduction keeps the fault and drops the rest", "[harness]") {
  Random random(20);
  const auto bug = [](const Case& c) {
    return hasTags(c, {"loop-in-switch", "phi", "--merge-blocks"});
  };
  for (int reduced = 0; reduced < 20;) {
    const Case large{randomRecipe(60, {5}, random), {"--ccp", "--merge-blocks", "--ssa-rewrite"}};
    if (!bug(large)) continue;
    Reduction reduction = reductionOf(bug);
    const Case small = reduce(large, reduction);
    INFO(describe(small.recipe) << "\nfrom " << CaseTags::of(large).text());
    CHECK(small.recipe.subject().size() <= 7);
    CHECK(small.recipe.features.names().size() == 1);
    CHECK(small.recipe.routes.size() <= 1);
    CHECK(small.passes == std::vector<std::string>{"--merge-blocks"});
    ++reduced;
  }
}

TEST_CASE("A fault that needs features on one block is reduced without losing them", "[harness]") {
  const auto bug = [](const Case& c) {
    Program program = outline(c.recipe);
    compose(c.recipe, program);
    for (const Function& function : program.functions) {
      for (BlockId id = 0; id < function.graph.size(); ++id) {
        const BlockPlan& plan = function.plans[id];
        if (function.bodies[id].uses.has(Feature::Rotation) && plan.control == 1 &&
            function.graph[id].isHeader() && plan.decider == Decider::Constant)
          return true;
      }
    }
    return false;
  };
  Random random(23);
  for (int reduced = 0; reduced < 10;) {
    const Case large{randomRecipe(30, {}, random)};
    if (!bug(large)) continue;
    Reduction reduction = reductionOf(bug);
    const Recipe small = reduce(large, reduction).recipe;
    INFO(describe(small));
    // A loop whose constant branch enters its body needs a fifth block, to return from.
    CHECK(small.subject().size() <= 5);
    CHECK(small.features ==
          Features{Feature::Values, Feature::Rotation, Feature::Constants, Feature::ControlMasks});
    ++reduced;
  }
}

TEST_CASE("Reduction never adds an ingredient", "[harness]") {
  Random random(25);
  for (int round = 0; round < 40; ++round) {
    const Case large{randomRecipe(10, {}, random)};
    const CaseTags had = CaseTags::of(large);
    bool added = false;
    Reduction reduction = reductionOf([&](const Case& c) {
      added |= !CaseTags::of(c).within(had);
      return random.oneIn(3);
    });
    reduce(large, reduction);
    CHECK_FALSE(added);
  }
}

TEST_CASE("Any ingredient can be taken out of a case, leaving a valid one", "[harness]") {
  Random random(26);
  const Admissible valid = [](const Graph& graph) { return clearlyValid(graph); };
  std::size_t had = 0;
  std::size_t kept = 0;
  for (int round = 0; round < 60; ++round) {
    const Case whole{randomRecipe(12, {random.below(6)}, random), {"-Os", "--ccp"}};
    const CaseTags tags = CaseTags::of(whole);
    for (const CaseTags& tag : tags.singles()) {
      INFO(describe(whole.recipe) << " without " << tag.text());
      const std::vector<Case> rests = without(whole, tag, valid, {});
      REQUIRE_FALSE(rests.empty());
      for (const Case& rest : rests) {
        CHECK_FALSE(tag.within(CaseTags::of(rest)));
        CHECK((rest.recipe.isConsistent() && std::ranges::all_of(rest.recipe.functions, valid)));
      }
      had += tags.count();
      kept += (CaseTags::of(rests[0]) & tags).count();
    }
  }
  CHECK(4 * kept > 3 * had);
}

TEST_CASE("Two bugs with one symptom do not widen each other's trigger", "[harness]") {
  const auto either = [](const Case& c) {
    return hasTags(c, {"switch", "phi"}) || hasTags(c, {"loop", "phi"});
  };
  const Trigger trigger =
      triggerOf({Recipe::of(graphOf("e:m,a/Wm a:m m:"), {Feature::Phi}, {}, 0)}, either);
  CHECK((trigger.needed.text() == "switch, phi" && trigger.isComplete()));
}

TEST_CASE("One bug gets one shape, of only the traits that it needs", "[harness]") {
  CHECK(shapesOf([](const Case& c) {
          return hasTags(c, {"return-in-loop"}) && terminates(c.recipe.subject());
        }) == Names{"loop, return-in-loop"});
  CHECK(shapesOf([](const Case& c) { return hasTags(c, {"loop", "values"}); }) ==
        Names{"loop, values"});
  CHECK(shapesOf([](const Case& c) { return hasTags(c, {"fall-through"}); }) ==
        Names{"switch, fall-through"});
}

TEST_CASE("A bug that needs what no trait names has a partial trigger", "[harness]") {
  const Case reduced{Recipe::of(graphOf("e:a,b/Sm a: b:m m:"), {Feature::Phi}, {}, 0)};
  Reduction reduction = reductionOf([](const Case& c) {
    return hasTags(c, {"phi"}) && Profile::of(c.recipe.subject()).returns == 2;
  });
  const Trigger trigger = triggerOf(reduced, reduction.stillFails);
  CHECK((trigger.needed.text() == "phi" && trigger.extent == Trigger::Extent::Partial));
}

TEST_CASE("A trait is kept when its absence only sets off another bug", "[harness]") {
  const Case reduced{Recipe::of(graphOf("e:a,b/Sm a:b b:m m:"), {}, {}, 0)};
  Reduction reduction = reductionOf(
      [](const Case& c) { return hasTags(c, {"early-join"}) || hasTags(c, {"repeated-target"}); });
  CHECK(contains(triggerOf(reduced, reduction.stillFails).needed.text(), "early-join"));
}

}  // namespace cfgsmith::test
