#include "harness/reduce/module_reducer.hpp"

#include "harness/oracle/output_verdict.hpp"
#include "harness/reduce/edits/edits.hpp"
#include "harness/reduce/reducer.hpp"
#include "model/canonical.hpp"
#include "spirv/graphs.hpp"
#include "spirv/validation.hpp"
#include "tests/emit/recipes.hpp"

namespace cfgsmith::test {
namespace {

std::size_t sizeOf(const Finding& finding) {
  return instructionsOf(finding.job.test.module).size();
}

Finding reducedOn(const std::string& name, Finding finding) {
  const TargetInfo target = openTargets({name}, workerSetup()).front();
  Oracle oracle(workerSetup(), {}, kDefaultTimeLimit);
  PreparedCase prepared(finding);
  const Verdict verdict = oracle.confirm(target, prepared);
  REQUIRE(verdict.fault() != nullptr);
  finding.fault = *verdict.fault();
  Finding reduced = reduceModule(oracle, target, finding, {});
  CHECK(reduced.fault.resembles(finding.fault));
  CHECK_FALSE(malformation(reduced.job.test.module));
  CHECK(std::holds_alternative<Words>(auditOf(reduced.job.test).result));
  CHECK(verdictOfInterpreter(reduced.job.test).passed());
  return reduced;
}

Finding findingOf(const Recipe& recipe) {
  const Case source{recipe};
  return PreparedCase(source).findingOn({"", {TargetRole::Compiler}}, {});
}

}  // namespace

TEST_CASE("An editable module gives back its words, and survives any edits", "[harness]") {
  using namespace edits;
  const std::vector<Finder> finders{dropHints,
                                    dropEffects,
                                    skipConstructs,
                                    endBlocks,
                                    keepOnlySuccessor(1),
                                    skipArms(0),
                                    dropCases,
                                    fuseBlocks,
                                    bypassBlocks,
                                    openLoops(true),
                                    openLoops(false),
                                    valuesToConstants(Which::Zero, false),
                                    valuesToOperands(0),
                                    valuesToEarlierOnes(0, false),
                                    declarationsToOthers(0),
                                    inlineCalls,
                                    dropParameters,
                                    dropReturnValues,
                                    buffersToWords,
                                    storeIndexes,
                                    storesToVariable(false),
                                    storesToVariable(true),
                                    dropStoresAlone,
                                    usesToZero};
  Random random(3);
  int valid = 0;
  for (int round = 0; round < 40; ++round) {
    const Words words = makeTest(makeProgram(anyRecipe(random))).module;
    EditableModule module(words);
    module.tidy();
    // The mode for reconvergence may change places with another.
    REQUIRE(withoutReconvergenceMode(module.words()) == withoutReconvergenceMode(words));
    for (int step = 0; step < 20; ++step) {
      const Edits found = finders[random.below(finders.size())](Survey(module, {}));
      if (found.empty()) continue;
      EditableModule edited = module;
      const std::size_t start = random.below(found.size());
      for (const Edit& edit :
           std::span(found).subspan(start, 1 + random.below(found.size() - start)))
        edit(edited);
      edited.tidy();
      if (validationError(withoutReconvergenceMode(edited.words()))) continue;
      ++valid;
      module = std::move(edited);
    }
    const bool wasValid = !validationError(withoutReconvergenceMode(module.words()));
    module.renumber();
    CHECK(!validationError(withoutReconvergenceMode(module.words())) == wasValid);
  }
  CHECK(valid > 200);
}

TEST_CASE("A crash keeps its recipe's graph, and a user's module loses all that it can",
          "[harness]") {
  const ScratchFolder folder;
  const auto crashing = [&](const std::string& name, const std::string& message) {
    return "command:" +
           script(
               folder, name,
               "spirv-dis $1 | grep -q OpSwitch || exit 0; echo " + message + "; kill -ABRT $$") +
           " {}";
  };
  const std::string target = crashing("tool", "Assertion failed");
  Finding finding = findingOf(Recipe::of(graphOf("e:h h:s,m/Lm,c s:a,b/Wc0 a:c0 b:c0 c0:c c:h m:"),
                                         {Feature::Phi, Feature::Values}, {}, 1));
  REQUIRE(sizeOf(finding) > 100);

  const Finding generated = reducedOn(target, finding);
  CHECK(canonical(graphsOf(generated.job.test.module).at(0).graph) == canonical(finding.graph()));
  // Eight instructions for any module, 18 for the blocks, and a constant of each of two types.
  CHECK(sizeOf(generated) == 30);

  finding.isGenerated = false;
  const Finding own = reducedOn(target, finding);
  CHECK(own.graph().size() == 2);
  CHECK(sizeOf(own) == 15);

  // With nothing to tell one crash from another, it must gain no trait on the way.
  const Finding cautious = reducedOn(crashing("mute", ""), finding);
  CHECK(cautious.graph().size() == 3);
  CHECK((traitsOf(cautious.graph()) & ~traitsOf(finding.graph())).none());
}

TEST_CASE("A wrong result is reduced to a store, which its message names", "[harness][driver]") {
  const Finding traced = findingOf(Recipe::of(graphOf("e:a,a/Sm a: m:"), {}, {}, 1));
  const Finding reduced = reducedOn(lavapipeTarget(), traced);
  CHECK(sizeOf(reduced) <= 30);
  CHECK(reduced.job.test.expected == Words{reduced.job.test.filler});
  CHECK(reduced.fault.message ==
        "word 0 of binding 1 should be 99 but is 0; nothing should write it, and `OpStore %15 "
        "%uint_0` in %b2 should not run (1 invocation)");
}

TEST_CASE("Reduction does without equal labels where it can, as SPIR-V 1.6 forbids them",
          "[harness]") {
  const Case failing{Recipe::of(graphOf("e:a,a/Sa a:b,m/Sm b:m m:"), {}, {}, 1)};
  const Finding failure = PreparedCase(failing).findingOn({"", {TargetRole::Compiler}}, {});
  Reduction reduction{
      [](const Case& candidate) { return Profile::of(candidate.recipe.subject()).selections > 0; },
      admissibleFor(failure), true, 500};
  CHECK(clearlyValid(reduce(failing, reduction).recipe.subject(), kNewestSpirv));
}

}  // namespace cfgsmith::test
