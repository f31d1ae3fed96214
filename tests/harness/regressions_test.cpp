#include <absl/strings/str_split.h>

#include <nlohmann/json.hpp>

#include "harness/triage/investigation.hpp"
#include "spirv/interpreter.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {

namespace {

std::vector<TargetInfo> everyTargetHere() {
  std::vector<TargetInfo> targets = discoverTargets(workerSetup());
  std::vector<std::string> more{"radv"};
  for (const auto& [family, variable] : {std::pair{"vulkan:", "CFGSMITH_NEW_LAVAPIPE"},
                                         {"spirv-val:", "CFGSMITH_NEW_SPIRV_VAL"},
                                         {"spirv-opt:", "CFGSMITH_NEW_SPIRV_OPT"},
                                         {"naga:", "CFGSMITH_NAGA"},
                                         {"tint:", "CFGSMITH_TINT"}}) {
    if (const auto path = optionalSetting(variable)) more.push_back(family + *path);
  }
  for (const std::string& name : more)
    std::ranges::move(tryTarget(name, workerSetup()), std::back_inserter(targets));
  return targets;
}

// An entry names a target if the target's family and version have each of its words.
bool anyNames(const nlohmann::json& entries, const TargetInfo& target) {
  const std::string identity = familyOf(target.name) + " " + target.description.version;
  return std::ranges::any_of(entries, [&](const std::string& entry) {
    const std::vector<std::string> words = absl::StrSplit(entry, ' ');
    return std::ranges::all_of(words,
                               [&](const std::string& word) { return contains(identity, word); });
  });
}

}  // namespace

TEST_CASE("Each regression's test is valid, and gives its expected result", "[harness]") {
  for (const std::filesystem::path& folder : findingFolders(sourcePath("corpus/regressions"))) {
    INFO(folder.filename());
    const Finding finding = Finding::load(folder);
    const Test& test = finding.job.test;
    CHECK(contains(readFile(folder / "README.txt"), "  " + finding.knownIssueLine() + "\n"));
    CHECK(contains(readFile(sourcePath("docs/bugs.md")), "`" + folder.filename().string() + "`"));
    if (finding.skeletal) {
      CHECK(expectationFor(finding.graph(), finding.source.recipe.version).must ==
            (finding.fault.kind == FaultKind::AcceptsInvalid ? Expectation::Must::Reject
                                                             : Expectation::Must::Accept));
    } else if (!test.features.has(Feature::Ballots)) {
      CHECK_FALSE(validationError(test.module));
      CHECK(interpretModule(test).words == test.expected);
    }
  }
}

TEST_CASE("Each regression fails and passes on the versions that it lists",
          "[harness][driver][regressions]") {
  const std::vector<TargetInfo> targets = everyTargetHere();
  Oracle bench(workerSetup(), targets, Seconds(0.5));
  int replayed = 0;
  for (const std::filesystem::path& folder : findingFolders(sourcePath("corpus/regressions"))) {
    const Finding finding = Finding::load(folder);
    const auto versions = nlohmann::json::parse(readFile(folder / "versions.json"));
    for (const TargetInfo& target : targets) {
      // These do not say which release they are, so they may have been fixed.
      const std::string family = familyOf(target.name);
      const bool unnumbered = family == "spirv-cross" || family == "tint";
      const bool fails = anyNames(versions["fails"], target);
      if (unnumbered ? family != finding.target : !fails && !anyNames(versions["passes"], target))
        continue;
      INFO(folder.filename() << " on " << target.description.version);
      const Verdict trial = replay(bench, target, finding);
      CHECK(trial.ran);
      if (!unnumbered && !contains(target.description.version, "SwiftShader"))
        CHECK(trial.fault.has_value() == fails);
      ++replayed;
    }
  }
  CHECK(replayed >= 10);
}

}  // namespace cfgsmith::test
