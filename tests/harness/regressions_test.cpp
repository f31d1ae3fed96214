#include <absl/strings/str_split.h>

#include <nlohmann/json.hpp>

#include "harness/oracle/output_verdict.hpp"
#include "harness/oracle/replay.hpp"
#include "harness/triage/known_issues.hpp"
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
    CHECK(contains(readFile(folder / "README.txt"), "  " + KnownIssues::lineFor(finding) + "\n"));
    CHECK(contains(readFile(sourcePath("docs/bugs.md")), "`" + folder.filename().string() + "`"));
    if (finding.skeletal) {
      CHECK(expectationFor(finding.graph(), finding.source.recipe.version).must ==
            (finding.fault.kind == FaultKind::AcceptsInvalid ? Expectation::Must::Reject
                                                             : Expectation::Must::Accept));
    } else {
      CHECK_FALSE(validationError(withoutReconvergenceMode(test.module)));
      CHECK(verdictOfInterpreter(test).passed());
    }
  }
}

TEST_CASE("A regression's known-issues lines silence it, and no other", "[harness]") {
  std::map<std::filesystem::path, Group> groups;
  for (const std::filesystem::path& folder : findingFolders(sourcePath("corpus/regressions")))
    groups[folder] = Group::of(Finding::load(folder), true);
  for (const auto& entry : groups) {
    const std::filesystem::path& folder = entry.first;
    const std::string readme = readFile(folder / "README.txt");
    const KnownIssues lines(readme.substr(readme.find('\n', readme.find("To silence"))), folder);
    for (const auto& [other, group] : groups) {
      INFO(folder.filename() << " on " << other.filename());
      CHECK(lines.silences(group) == (other == folder));
    }
  }
}

TEST_CASE("Each regression fails and passes on the versions that it lists",
          "[harness][driver][regressions]") {
  const std::vector<TargetInfo> targets = everyTargetHere();
  Oracle oracle(workerSetup(), targets, Seconds(0.5));
  int replays = 0;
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
      const Replay replayed = replay(oracle, target, finding);
      CHECK(replayed.verdict.ran());
      if (!unnumbered && !contains(target.description.version, "SwiftShader"))
        CHECK((replayed.verdict.fault() != nullptr) == fails);
      ++replays;
    }
  }
  CHECK(replays >= 10);
}

}  // namespace cfgsmith::test
