#include "emit/program/evaluator.hpp"
#include "emit/program/termination.hpp"
#include "harness/oracle/expectation.hpp"
#include "harness/oracle/output_verdict.hpp"
#include "harness/oracle/prepared_case.hpp"
#include "tests/emit/recipes.hpp"

namespace cfgsmith::test {
namespace {

Case anyPack(Random& random) {
  const SpirvVersion version{random.below(6)};
  std::vector<Recipe> members(random.between(1, 6));
  for (Recipe& member : members) {
    member = hashedRecipe(random, version);
    member.isLean = random.oneIn(2);
  }
  return Case::packOf(members, {});
}

std::size_t edgesTakenIn(const Program& program) {
  std::set<std::array<std::uint32_t, 3>> edges;
  Evaluator evaluator(program);
  evaluator.onFork = [&](const Fork& fork) {
    edges.insert({fork.function, fork.block, fork.slot});
  };
  for (std::uint32_t invocation = 0; invocation < program.invocations(); ++invocation)
    evaluator.run(invocation);
  return edges.size();
}

}  // namespace

TEST_CASE("A pack is a valid module that computes its expected result", "[emit]") {
  Random random(31);
  for (int round = 0; round < 500; ++round) {
    const Case pack = anyPack(random);
    INFO(describe(pack));
    const Test test = PreparedCase(pack).testJob().test;
    REQUIRE(test.invocations == 64);
    REQUIRE(outputError(test.module).value_or("") == "");
    REQUIRE(verdictOfInterpreter(test).summary() == "");
  }
}

TEST_CASE("A wrong result in a pack names the test that had it", "[emit]") {
  Random random(32);
  for (int round = 0; round < 100; ++round) {
    const Case pack = anyPack(random);
    PreparedCase prepared(pack);
    Words trace = prepared.testJob().test.expected;
    CHECK(prepared.wrongIn(trace).empty());
    ++trace.back();
    CHECK(prepared.wrongIn(trace) == std::vector{pack.packed.size()});
  }
}

TEST_CASE("A hashed test takes nearly every edge that a traced one does", "[emit]") {
  Random random(33);
  std::size_t hashed = 0;
  std::size_t traced = 0;
  for (int round = 0; round < 500; ++round) {
    Recipe recipe = hashedRecipe(random);
    hashed += edgesTakenIn(makeProgram(recipe));
    recipe.features.set(Feature::HashedPath, false);
    traced += edgesTakenIn(makeProgram(recipe));
  }
  WARN("hashed tests take " << hashed << " edges, and traced ones " << traced);
  CHECK(hashed * 100 >= traced * 98);
}

TEST_CASE("Different paths give different hashes", "[emit]") {
  Random random(34);
  for (int round = 0; round < 500; ++round) {
    Recipe recipe = hashedRecipe(random);
    recipe.features = recipe.features.without({Feature::SilentBlocks, Feature::RegularLoops});
    INFO(describe(recipe));
    const Program program = makeProgram(recipe);
    const Words hashes = makeTest(program).expected;
    std::map<std::uint32_t, BlockList> paths;
    for (std::uint32_t invocation = 0; invocation < program.invocations(); ++invocation) {
      BlockList path;
      evaluate(program, invocation, [&](const Step& step) { path.push_back(step.block); });
      REQUIRE(paths.emplace(hashes[invocation], path).first->second == path);
    }
  }
}

TEST_CASE("A hashed test that always ends does so whatever its decisions", "[emit]") {
  Random random(35);
  for (int tried = 0; tried < 300;) {
    const Recipe recipe = hashedRecipe(random);
    INFO(describe(recipe));
    Test test = makeTest(makeProgram(recipe));
    if (!test.alwaysEnds || recipe.features.has(Feature::Undef) ||
        recipe.features.has(Feature::DeadArms))
      continue;
    for (std::uint32_t& word : std::span(test.input).first(test.invocations))
      word = static_cast<std::uint32_t>(random.next() | random.next());
    test.longestPath = 10'000;
    const Verdict verdict = verdictOfInterpreter(test);
    REQUIRE((verdict.passed() || !verdict.fault()->trace.empty()));
    ++tried;
  }
}

}  // namespace cfgsmith::test
