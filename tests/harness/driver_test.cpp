
#include "harness/oracle/oracle.hpp"
#include "tests/emit/recipes.hpp"

namespace cfgsmith::test {

namespace {

// Plain enough for every driver to get right, with a return from inside a loop.
const char* const kOrdinary = "e:s s:m,h,b/Wm h:i,n/Ln,c i:r,j/Sj r: j:c c:h n:m b:m m:x x:";

Case featureCase(std::size_t feature, const char* notation = kOrdinary) {
  return {Recipe::of(graphOf(notation), {static_cast<Feature>(feature)},
                     {static_cast<unsigned>(feature % 7)}, 3)};
}

void requireEveryFeaturePasses(const std::string& name, const char* notation,
                               std::size_t mostSkipped) {
  const TargetInfo target = openTargets({name}, workerSetup()).at(0);
  Oracle oracle(workerSetup(), {}, Seconds(30));
  std::size_t skipped = 0;
  for (std::size_t feature = 0; feature < kFeatures.size(); ++feature) {
    const Case source = featureCase(feature, notation);
    PreparedCase prepared(source);
    const Verdict verdict = oracle.look(target, prepared);
    INFO(kFeatures[feature].name << " on " << name << ": " << verdict.summary());
    CHECK((verdict.passed() || !verdict.ran()));
    skipped += verdict.ran() ? 0 : 1;
  }
  CHECK(skipped <= mostSkipped);
}

const char* const kWithoutLoops = "e:s s:m,i,b/Wm i:r,j/Sj r: j:m b:m m:x x:";

}  // namespace

TEST_CASE("Every feature runs on lavapipe", "[harness][driver]") {
  requireEveryFeaturePasses(lavapipeTarget(), kWithoutLoops, 1);
}

TEST_CASE("Every feature runs on the newest lavapipe", "[harness][driver][CFGSMITH_NEW_LAVAPIPE]") {
  requireEveryFeaturePasses("vulkan:" + optionalSetting("CFGSMITH_NEW_LAVAPIPE").value(), kOrdinary,
                            0);
}

// Each driver has its bugs, but few in common with another.
TEST_CASE("Drivers agree with the evaluator on data flow",
          "[harness][driver][slow][CFGSMITH_NEW_LAVAPIPE]") {
  constexpr int kTests = 120;
  const std::vector<TargetInfo> targets =
      openTargets({lavapipeTarget(), "vulkan:" + optionalSetting("CFGSMITH_NEW_LAVAPIPE").value()},
                  workerSetup());
  Oracle oracle(workerSetup(), {}, Seconds(2));
  Random random(24);
  int agreed = 0;
  for (int round = 0; round < kTests;) {
    const Case source{anyRecipe(random)};
    // Both get this shape wrong.
    if (CaseTags::of(source).meets(CaseTags::named({"early-join", "equal-labels"}))) continue;
    ++round;
    PreparedCase prepared(source);
    const Verdict older = oracle.look(targets[0], prepared);
    const Verdict newer = oracle.look(targets[1], prepared);
    INFO(describe(source.recipe) << "\n" << older.summary() << "\n" << newer.summary());
    CHECK((older.passed() || newer.passed()));
    agreed += older.passed() && newer.passed() ? 1 : 0;
  }
  CHECK(agreed > kTests * 3 / 4);
}

TEST_CASE("Every feature that AmberScript can express passes under Amber",
          "[harness][driver][CFGSMITH_AMBER]") {
  requireEveryFeaturePasses("amber:" + optionalSetting("CFGSMITH_AMBER").value(), kWithoutLoops, 5);
}

TEST_CASE("A driver that only pretends to have a device is never judged by its results",
          "[harness][driver]") {
  const ScratchFolder folder;
  WorkerSetup shimmed = workerSetup();
  shimmed.program =
      script(folder, "shimmed",
             "LD_PRELOAD=libamdgpu_noop_drm_shim.so exec " + shimmed.program.string() + " \"$@\"");
  CHECK(openTargets({lavapipeTarget()}, shimmed).at(0).description.role == TargetRole::Compiler);
}

TEST_CASE("Tests are clean under the Vulkan validation layers", "[harness][driver]") {
  const ScratchFolder folder;
  WorkerSetup layered = workerSetup();
  layered.program = script(folder, "layered",
                           "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation exec " +
                               layered.program.string() + " \"$@\"");
  Worker worker(lavapipeTarget(), layered);
  const Features lacks = worker.description().capabilities.lacks;
  Random random(21);
  for (int round = 0; round < 150; ++round) {
    const Features features = Features::Bits(random.next() & random.next());
    const Recipe recipe =
        Recipe::of(graphOf(kOrdinary), features, {random.below(7)}, random.next());
    if (recipe.features.without(lacks) != recipe.features) continue;
    const Outcome outcome = worker.run({makeTest(makeProgram(recipe))}, Seconds(60));
    INFO(describe(recipe) << "\n" << worker.chatter() << outcome.message);

    REQUIRE_FALSE(contains(worker.chatter(), "Validation"));
  }
  // The layers do speak up when there is cause.
  Test invalid = makeTest(makeProgram(featureCase(0).recipe));
  invalid.workgroupSize = 1;
  invalid.module[1] = versionWord(kNewestSpirv);
  // An answer can overtake what was printed before it, as they come through different pipes.
  bool spokeUp = false;
  for (int attempt = 0; attempt < 8 && !spokeUp; ++attempt) {
    const Outcome outcome = worker.run({invalid}, Seconds(60));
    spokeUp = contains(worker.chatter() + outcome.message, "Validation");
  }
  CHECK(spokeUp);
}

}  // namespace cfgsmith::test
