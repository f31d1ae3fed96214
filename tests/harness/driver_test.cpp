#include <nlohmann/json.hpp>
#include "harness/investigation.hpp"
#include "tests/helpers.hpp"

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
  Bench bench(workerSetup(), {}, Seconds(30));
  std::size_t skipped = 0;
  for (std::size_t feature = 0; feature < kFeatures.size(); ++feature) {
    const Case source = featureCase(feature, notation);
    Prepared prepared(source);
    const Trial trial = bench.examine(target, prepared);
    INFO(kFeatures[feature].name << " on " << name << ": "
                                 << (trial.fault ? trial.fault->message : trial.note));
    CHECK_FALSE(trial.fault);
    skipped += trial.ran ? 0 : 1;
  }
  CHECK(skipped <= mostSkipped);
}

const char* const kWithoutLoops = "e:s s:m,i,b/Wm i:r,j/Sj r: j:m b:m m:x x:";

}  // namespace

TEST_CASE("Every feature runs on lavapipe", "[harness][driver]") {
  requireEveryFeaturePasses(lavapipeTarget(), kWithoutLoops, 1);
}

TEST_CASE("Every feature runs on the newest lavapipe", "[harness][driver][external]") {
  if (const auto manifest = optionalSetting("CFGSMITH_NEW_LAVAPIPE"))
    requireEveryFeaturePasses("vulkan:" + *manifest, kOrdinary, 0);
}

TEST_CASE("Every feature that AmberScript can express passes under Amber",
          "[harness][driver][external]") {
  if (const auto amber = optionalSetting("CFGSMITH_AMBER"))
    requireEveryFeaturePasses("amber:" + *amber, kWithoutLoops, 3);
}

TEST_CASE("Tests are clean under the Vulkan validation layers", "[harness][driver]") {
  const ScratchFolder folder;
  WorkerSetup layered = workerSetup();
  layered.program = script(folder, "layered",
                           "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation exec " +
                               layered.program.string() + " \"$@\"");
  Worker worker(lavapipeTarget(), layered);
  Random random(21);
  for (int round = 0; round < 150; ++round) {
    const Features features = Features::Bits(random.next() & random.next());
    const Recipe recipe =
        Recipe::of(graphOf(kOrdinary), features, {random.below(7)}, random.next());
    const Outcome outcome = worker.run({makeTest(makeProgram(recipe))}, Seconds(60));
    INFO(describe(recipe) << "\n" << worker.chatter() << outcome.message);

    REQUIRE_FALSE(contains(worker.chatter(), "Validation"));
  }
  // The layers do speak up when there is cause.
  Test invalid = makeTest(makeProgram(featureCase(0).recipe));
  invalid.workgroupSize = 1;
  invalid.module[1] = versionWord(kNewestSpirv);
  worker.run({invalid}, Seconds(60));
  CHECK(contains(worker.chatter(), "Validation"));
}

TEST_CASE("Each regression fails and passes on the versions that it lists",
          "[harness][driver][regressions]") {
  std::vector<TargetInfo> targets = discoverTargets(workerSetup());
  std::vector<std::string> more{"radv"};
  for (const auto& [family, variable] : {std::pair{"vulkan:", "CFGSMITH_NEW_LAVAPIPE"},
                                         {"spirv-val:", "CFGSMITH_NEW_SPIRV_VAL"},
                                         {"spirv-opt:", "CFGSMITH_NEW_SPIRV_OPT"}}) {
    if (const auto path = optionalSetting(variable)) more.push_back(family + *path);
  }
  for (const std::string& name : more)
    std::ranges::move(tryTarget(name, workerSetup()), std::back_inserter(targets));
  Bench bench(workerSetup(), targets, Seconds(0.5));
  int replayed = 0;
  for (const std::filesystem::path& folder : findingFolders(sourcePath("corpus/regressions"))) {
    const Finding finding = Finding::load(folder);
    const auto versions = nlohmann::json::parse(readFile(folder / "versions.json"));
    for (const TargetInfo& target : targets) {
      const auto listed = [&](const char* key) {
        return std::ranges::any_of(versions[key], [&](const std::string& version) {
          return contains(target.description.version, version);
        });
      };
      if (familyOf(target.name) != familyOf(finding.target) ||
          !(listed("fails") || listed("passes")))
        continue;
      INFO(folder.filename() << " on " << target.description.version);
      const Trial trial = replay(bench, target, finding);
      // SwiftShader and SPIRV-Cross do not say which release they are, so they may have been fixed.
      const bool numbered = contains(target.description.version, "Mesa") ||
                            contains(target.description.version, "SPIRV-Tools");
      CHECK(trial.ran);
      if (numbered) CHECK(trial.fault.has_value() == listed("fails"));
      ++replayed;
    }
  }
  CHECK(replayed >= 10);
}

}  // namespace cfgsmith::test
