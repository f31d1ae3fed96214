#include <spirv/unified1/spirv.hpp>

#include "emit/program/evaluator.hpp"
#include "emit/program/features_used.hpp"
#include "emit/test.hpp"
#include "generator/growth/loop_nest.hpp"
#include "harness/oracle/output_verdict.hpp"
#include "tests/emit/recipes.hpp"

namespace cfgsmith::test {
namespace {

const char* const kNestedLoops =
    "e:h h:t/Lm,c t:s,m s:i,j/Sj i:i,n/Ln,i n:j j:w w:c,k/Wc k:c c:h m:";

std::string assemblyOf(const char* notation, const std::vector<std::string>& features,
                       std::uint64_t seed) {
  return disassemble(
      makeTest(makeProgram(Recipe::of(graphOf(notation), Features::named(features), {}, seed)))
          .module);
}

}  // namespace

TEST_CASE("Each feature of data flow brings its instructions", "[emit]") {
  const std::vector<std::pair<std::vector<std::string>, std::vector<std::string>>> expectations{
      {{"booleans", "minimal-phis"}, {"OpPhi %bool", "OpLogicalAnd", "OpLogicalNot"}},
      {{"selects"}, {"OpSelect"}},
      {{"induction"}, {"OpSLessThan ", "OpUGreaterThan ", "OpISub", "OpSGreaterThanEqual"}},
      {{"induction", "floats"}, {"OpFOrdLessThan", "OpFAdd"}},
      {{"induction"}, {" SMin "}},
      {{"irregular-counters"}, {"OpShiftRightArithmetic", "OpSLessThanEqual"}},
      {{"mixed-signs"}, {"OpSDiv %uint"}},
      {{"rare-operations"},
       {"OpSNegate", "OpBitCount", "OpBitFieldSExtract", "FindUMsb", "OpSMod"}},
      {{"copies"}, {"OpCopyMemory", "OpCopyObject %uint", "OpCopyObject %_ptr_Function"}},
      {{"vectors"}, {"OpVectorShuffle", "OpVectorExtractDynamic", "OpCompositeInsert"}},
      {{"structs", "minimal-phis"}, {"OpPhi %_struct"}},
      {{"arrays"}, {"OpTypeArray", "OpAccessChain %_ptr_Function"}},
      {{"int16"}, {"OpTypeInt 16"}},
      {{"int64"}, {"OpTypeInt 64"}},
      {{"pointer-phis"}, {"OpPhi %_ptr_StorageBuffer", "OpSelect %_ptr_StorageBuffer"}},
      {{"private-variables", "initialisers"}, {" Private %", " Function %"}},
      {{"out-parameters"}, {"OpFunctionParameter %_ptr_Function"}},
      {{"undef"}, {"OpUndef"}},
      {{"spec-operations"}, {"OpSpecConstantOp %uint", "OpSpecConstantOp %bool"}},
      {{"decorations", "floats"}, {"RelaxedPrecision", "NoContraction"}},
      {{"debug-lines"}, {"OpLine", "OpNoLine"}},
      {{"debug-info"}, {"DebugDeclare", "DebugScope", "DebugFunctionDefinition"}},
      {{"debug-info", "minimal-phis"}, {"DebugValue"}},
      {{"atomics"}, {"OpAtomicIAdd", "OpAtomicCompareExchange"}},
      {{"images"}, {"OpImageRead", "OpImageWrite"}},
      {{"subgroup-operations"}, {"OpGroupNonUniformAny", "OpGroupNonUniformIAdd"}},
      {{"derivatives"}, {"OpDPdx", "OpDPdy"}},
      {{"helper-invocations"}, {"BuiltIn HelperInvocation"}},
      {{"helper-invocations", "demote"}, {"OpIsHelperInvocationEXT"}},
      {{"vertex", "stage-outputs"}, {"OpEntryPoint Vertex", "Location 0"}}};
  for (const auto& [features, instructions] : expectations) {
    std::string text;
    for (std::uint64_t seed = 0; seed < 40; ++seed)
      text += assemblyOf(kNestedLoops, features, seed);
    for (const std::string& instruction : instructions) {
      INFO(features[0] << ": " << instruction);
      CHECK(contains(text, instruction));
    }
  }
}

TEST_CASE("Minimal phis are all used, and each joins different values", "[emit]") {
  Random random(41);
  int phis = 0;
  for (int round = 0; round < 300; ++round) {
    const Graph graph = clearlyValidGraph(random.between(5, 30), random);
    // A block that never runs has stand-ins for its values.
    if (reversePostorder(branchEdges(graph), graph.entry).size() < graph.size()) continue;
    const Program program =
        makeProgram(Recipe::of(graph, {Feature::MinimalPhis}, {}, random.next()));
    const Words module = makeTest(program).module;
    for (const auto& [op, operands] : instructionsOf(module)) {
      if (op != spv::OpPhi) continue;
      ++phis;
      REQUIRE(operands.size() >= 6);
      bool joins = false;
      for (std::size_t at = 2; at < operands.size(); at += 2) joins |= operands[at] != operands[1];
      REQUIRE(joins);
    }
  }
  CHECK(phis > 100);
  // Nothing writes a variable in some of these loops, and then it has no phi there.
  int withoutPhis = 0;
  for (std::uint64_t seed = 0; seed < 40; ++seed)
    withoutPhis +=
        contains(assemblyOf("e:h h:h,m/Lm,h m:", {"minimal-phis"}, seed), "OpPhi") ? 0 : 1;
  CHECK((withoutPhis > 5 && withoutPhis < 35));
}

TEST_CASE("With branches on data, the paths still take nearly every edge", "[emit]") {
  Random random(42);
  std::size_t edges = 0;
  std::size_t taken = 0;
  std::size_t onData = 0;
  std::size_t gated = 0;
  for (int round = 0; round < 400; ++round) {
    const Program program = makeProgram(dataFlowRecipe(random, {Feature::ComputedConditions}));
    std::set<std::tuple<std::uint32_t, BlockId, std::uint32_t>> forks;
    Evaluator evaluator(program);
    evaluator.onFork = [&](const Fork& fork) {
      forks.emplace(fork.function, fork.block, fork.slot);
    };
    for (std::uint32_t invocation = 0; invocation < program.invocations(); ++invocation)
      evaluator.run(invocation);
    const Function& main = program.functions[0];
    for (const BlockId id : reversePostorder(main.openEdges(), main.graph.entry)) {
      const BlockPlan& plan = main.plans[id];
      if (plan.decider == Decider::None || plan.isFixed()) continue;
      onData += plan.decider == Decider::Computed ? 1 : 0;
      gated += plan.decider == Decider::Computed && plan.gated ? 1 : 0;
      for (std::uint32_t slot = 0; slot < main.graph[id].succ.size(); ++slot) {
        if (main.toReturn[main.graph[id].succ[slot]] == kNoBlock) continue;
        ++edges;
        taken += forks.count({0, id, slot});
      }
    }
  }
  WARN("taken " << taken << " of " << edges << " edges; gated " << gated << " of " << onData);
  CHECK(taken * 100 >= edges * 93);
  CHECK(gated * 100 <= onData * 40);
}

TEST_CASE("Nested branches on data do not hide what lies inside them", "[emit]") {
  constexpr BlockId kDepth = 30;
  Graph graph{0, std::vector<Block>(2 * kDepth + 1)};
  for (BlockId level = 0; level < kDepth; ++level) {
    const BlockId merge = 2 * kDepth - level;
    graph[level] = {Kind::Selection, {level + 1, merge}, merge};
    graph[merge - 1].succ = {merge};
  }
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Program program = makeProgram(Recipe::of(
        graph, {seed % 2 == 0 ? Feature::ComputedConditions : Feature::RelatedConditions}, {},
        seed));
    std::set<std::pair<BlockId, std::uint32_t>> taken;
    Evaluator evaluator(program);
    evaluator.onFork = [&](const Fork& fork) { taken.emplace(fork.block, fork.slot); };
    for (std::uint32_t invocation = 0; invocation < program.invocations(); ++invocation)
      evaluator.run(invocation);
    CHECK(taken.size() >= 2 * kDepth * 8 / 10);
  }
}

TEST_CASE("Many returns or functions keep a test within SPIR-V's and Amber's limits",
          "[emit][slow][CFGSMITH_LONG_TESTS]") {
  constexpr BlockId kCases = 9980;
  Graph wide{0, std::vector<Block>(kCases + 2)};
  wide[0] = {Kind::Switch, {}, kCases + 1};
  for (BlockId id = 1; id <= kCases; ++id) wide[0].succ.push_back(id);
  const Features everything = kDataFlow.without({Feature::OutParameters});
  CHECK(makeTest(makeProgram(Recipe::of(wide, everything, {}, 3))).module[3] < 4'194'303);

  CallGraph shader = CallGraph::of(graphOf("e:"));
  for (std::uint32_t callee = 1; callee < 900; ++callee) {
    shader.functions.push_back(graphOf("e:"));
    shader.calls.push_back({0, 0, callee});
  }
  CHECK(makeProgram(Recipe::of(shader, kDataFlow, {}, 0)).cells.size() < 500);
}

TEST_CASE("A counted loop may go to hardware only with a guard", "[emit]") {
  int counted = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const auto testWith = [&](const Features& features) {
      return makeTest(
          makeProgram(Recipe::of(graphOf("e:h h:c,m/Lm,c c:h m:"), features, {}, seed)));
    };
    const Test bare = testWith({Feature::Induction});
    counted += bare.alwaysEnds ? 0 : 1;
    CHECK(bare.alwaysEnds != bare.features.has(Feature::Induction));
    CHECK(testWith({Feature::Induction, Feature::LoopGuards}).alwaysEnds);
  }
  CHECK(counted > 10);
}

TEST_CASE("An irregular counter may start or end at a value that varies", "[emit]") {
  int varying = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const Program program = makeProgram(
        Recipe::of(graphOf("e:h h:c,m/Lm,c c:h m:"), {Feature::IrregularCounters}, {}, seed));
    const Test test = makeTest(program);
    REQUIRE(verdictOfInterpreter(test).passed());
    std::set<std::ptrdiff_t> unwritten;
    for (std::size_t row = 0; row < program.invocations(); ++row) {
      unwritten.insert(std::ranges::count(
          std::span(test.expected).subspan(row * program.stride, program.stride), program.filler));
    }
    varying += test.features.has(Feature::IrregularCounters) && unwritten.size() > 1 ? 1 : 0;
  }
  CHECK(varying > 5);
}

TEST_CASE("A regular loop's indices stay in their arrays with no mask", "[emit]") {
  Random random(44);
  int unmasked = 0;
  for (int round = 0; round < 150; ++round) {
    const Graph graph = round % 2 == 0 ? source::growLoopNest(random)
                                       : clearlyValidGraph(random.between(5, 20), random);
    REQUIRE(clearlyValid(graph));
    const Recipe recipe = Recipe::of(graph, {Feature::RegularLoops}, {}, random.next());
    INFO(describe(recipe));
    const Test test = makeTest(makeProgram(recipe));
    // It calls an index out of bounds a wrong result.
    REQUIRE(verdictOfInterpreter(test).passed());
    std::set<std::uint32_t> phis;
    for (const auto& [op, operands] : instructionsOf(test.module)) {
      if (op == spv::OpPhi) phis.insert(operands[1]);
      if (op == spv::OpAccessChain && phis.contains(operands.back())) ++unmasked;
    }
  }
  CHECK(unmasked > 30);
}

TEST_CASE("A wrong final value is described by its variable", "[emit]") {
  const Program program = makeProgram(Recipe::of(graphOf("e:"), {Feature::SparseVariables}, {}, 2));
  const Test test = makeTest(program);
  Words actual = test.expected;
  const std::uint32_t right = std::exchange(actual.at(program.cellOffset(0) + 3), 12345);
  CHECK(firstDivergence(program, test, actual)->sentence ==
        "invocation 3 took the right path, but left 12345 in " + program.cells[0].name + ", not " +
            std::to_string(right));
  CHECK(program.cells[0].name.starts_with("v"));
}

TEST_CASE("A recipe can omit every variable and statement", "[emit]") {
  Random random(43);
  for (int round = 0; round < 50; ++round) {
    Recipe recipe =
        Recipe::of(clearlyValidGraph(12, random),
                   {Feature::Floats, Feature::Arrays, Feature::Atomics}, {}, random.next());
    const Words plain =
        makeTest(makeProgram(Recipe::of(recipe.subject(), {}, {}, recipe.seed))).module;
    REQUIRE(makeTest(makeProgram(recipe)).module != plain);
    recipe.omitted = makeProgram(recipe).parts;
    REQUIRE(makeTest(makeProgram(recipe)).module == plain);
    REQUIRE(featuresUsed(recipe) == Features{Feature::SparseVariables});
  }
}

}  // namespace cfgsmith::test
