#include "emit/amber.hpp"
#include "emit/module_writer.hpp"
#include "emit/picture.hpp"
#include "emit/program/evaluator.hpp"
#include "emit/skeleton.hpp"
#include "harness/oracle/expectation.hpp"
#include "harness/oracle/output_verdict.hpp"
#include "model/canonical.hpp"
#include "spirv/graphs.hpp"
#include "tests/emit/recipes.hpp"

namespace cfgsmith::test {

namespace {

std::vector<std::string> pathOf(const Program& program, std::uint32_t invocation) {
  std::vector<std::string> labels;
  evaluate(program, invocation, [&](const Step& step) {
    labels.push_back(labelOf(step.function, step.block, step.iterations));
  });
  return labels;
}

}  // namespace

TEST_CASE("A skeleton holds its graph, and nothing else can be at fault", "[emit]") {
  for (const auto& [graph, falsePredicates] : alloyVerdicts()) {
    INFO(toJson(graph));
    const Words module = skeleton(graph);
    REQUIRE(canonical(graphsOf(module).at(0).graph) == canonical(graph));
    const auto error = validationError(module);
    INFO((error ? *error : "accepted"));
    if (error) REQUIRE_FALSE(contains(*error, "before its dominator"));
    // The linked validator's own bugs all concern structure.
    if (error && clearlyValid(graph)) REQUIRE(concernsStructure(*error));
  }
  CHECK(validationError(skeleton(graphOf("e:a,b,m/Sm a:m b:m m:"))));
  CHECK(validationError(skeleton(graphOf("e:a,b,m a:m b:m m:"))));
  CHECK(validationError(skeleton(graphOf("e:a,a/Sm a:m m:"), kNewestSpirv)));
}

TEST_CASE("Every mix of features gives a valid module that computes its expected result",
          "[emit]") {
  Random random(14);
  for (int round = 0; round < 2000; ++round) {
    const Recipe recipe = anyRecipe(random);
    INFO(describe(recipe));
    const Test test = makeTest(makeProgram(recipe));
    REQUIRE(outputError(withoutReconvergenceMode(test.module)).value_or("") == "");
    REQUIRE(test.workgroupSize <= 128);
    REQUIRE(test.invocations % test.workgroupSize == 0);
    const Verdict verdict = verdictOfInterpreter(test);
    REQUIRE(verdict.summary() == "");
    REQUIRE(verdict.passed());
  }
}

TEST_CASE("The newest spirv-val accepts every mix of features", "[emit][CFGSMITH_NEW_SPIRV_VAL]") {
  const auto validator = optionalSetting("CFGSMITH_NEW_SPIRV_VAL");
  REQUIRE(validator);
  Worker worker("spirv-val:" + *validator, workerSetup());
  Random random(15);
  for (int round = 0; round < 1000; ++round) {
    const Recipe recipe = anyRecipe(random);
    INFO(describe(recipe));
    REQUIRE(worker.run({makeTest(makeProgram(recipe))}, Seconds(60)).message == "");
  }
}

TEST_CASE("The paths take every edge that leads to a return", "[emit]") {
  Random random(16);
  for (int round = 0; round < 300; ++round) {
    const Program program = makeProgram(
        Recipe::of(clearlyValidGraph(random.between(2, 80), random), {}, {}, random.next()));
    const Function& main = program.functions[0];
    std::set<std::pair<BlockId, BlockId>> taken;
    for (std::uint32_t invocation = 0; invocation < program.invocations(); ++invocation) {
      BlockId from = kNoBlock;
      evaluate(program, invocation, [&](const Step& step) {
        taken.emplace(std::exchange(from, step.block), step.block);
      });
    }
    INFO(toJson(main.graph));
    for (const BlockId from : reversePostorder(branchEdges(main.graph), main.graph.entry)) {
      for (const BlockId to : main.graph[from].succ)
        REQUIRE(taken.contains({from, to}) == (main.toReturn[to] != kNoBlock));
    }
  }
}

TEST_CASE("Loops are taken no, one and many times", "[emit]") {
  const Program program = makeProgram(Recipe::of(graphOf("e:h h:c,m/Lm,c c:h m:"), {}, {}, 0));
  std::set<std::size_t> trips;
  for (std::uint32_t invocation = 0; invocation < program.invocations(); ++invocation)
    trips.insert((pathOf(program, invocation).size() - 3) / 2);
  CHECK(program.invocations() == 64);
  CHECK((trips.contains(0) && trips.contains(1) && *trips.rbegin() >= 5));
}

TEST_CASE("A given path is labelled by iteration, and a departure from it is described", "[emit]") {
  Recipe recipe = Recipe::of(graphOf("e:h h:i,m/Lm,c i:i,n/Ln,i n:c c:h m:"), {}, {}, 0);
  recipe.routes = {{choicesAlong(recipe.subject(), {0, 1, 2, 2, 3, 4, 1, 5})}};
  const Program program = makeProgram(recipe);
  CHECK(pathOf(program, 0) == std::vector<std::string>{"b0", "b1[0]", "b2[0,0]", "b2[0,1]", "b3[0]",
                                                       "b4[0]", "b1[1]", "b5"});
  const Test test = makeTest(program);
  REQUIRE(test.expected == Words{0, 1, 2, 2, 3, 4, 1, 5, 99});
  CHECK_FALSE(firstDivergence(program, test, test.expected));
  CHECK(firstDivergence(program, test, {0, 1, 2, 3, 4, 1, 5, 99, 99})->sentence ==
        "invocation 0, after b2[0,0], should visit b2[0,1] but did visit b3");
  CHECK(contains(errorFrom([&] { choicesAlong(recipe.subject(), {0, 2}); }), "not a branch"));
}

TEST_CASE("Any wrong word in a trace is described", "[emit]") {
  Random random(22);
  int pastTheEnd = 0;
  for (int round = 0; round < 500; ++round) {
    const Program program = makeProgram(anyRecipe(random));
    const Test test = makeTest(program);
    Words actual = test.expected;
    random.pick(actual) ^= 1U << random.below(32);
    const std::string sentence = firstDivergence(program, test, actual).value().sentence;
    REQUIRE(sentence.starts_with("invocation "));
    pastTheEnd += contains(sentence, "overwritten") ? 1 : 0;
  }
  CHECK(pastTheEnd > 50);
}

TEST_CASE("A graph with no terminating path is only compiled", "[emit]") {
  const Test test = makeTest(makeProgram(Recipe::of(graphOf("e:h h:h/Lm,h m:"), {}, {}, 0)));
  CHECK(test.invocations == 0);
  CHECK(contains(toAmber(test), "only compiled"));
  CHECK(contains(toAmber(test), "RUN pipeline 0 1 1"));
}

TEST_CASE("Pictures show constructs, declarations and faults", "[emit]") {
  const Graph graph = graphOf("e:h h:a/Lm,c a:c,e c:h m:");
  const Annotations faults{explain(graph, RuleSet::model().meaningOf("EntryBlockIsNotTargeted"))};
  const std::string svg = toSvg(graph, faults);
  for (const char* text :
       {">loop<", ">continue<", " merge<", "block 2 branches to the entry block 0", "#d62728"})
    CHECK(contains(svg, text));
}

}  // namespace cfgsmith::test
