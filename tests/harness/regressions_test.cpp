#include <absl/strings/str_split.h>

#include <nlohmann/json.hpp>

#include "harness/oracle/output_verdict.hpp"
#include "harness/oracle/replay.hpp"
#include "harness/targets/target.hpp"
#include "harness/triage/known_issues.hpp"
#include "support/process.hpp"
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

// SPIRV-Cross and SwiftShader do not say which release they are, but Debian's packages of them do.
std::string identityOf(const TargetInfo& target) {
  std::string identity = familyOf(target.name) + " " + target.description.version;
  for (const std::filesystem::path& file : filesOfTarget(target.name)) {
    identity +=
        " " + runProcess({"sh", "-c",
                          R"sh(dpkg-query --show "$(dpkg-query --search "$0" | cut -d: -f1)")sh",
                          file.lexically_normal()},
                         Deadline(Seconds(30)))
                  .output;
  }
  return identity;
}

// An entry names a target if its identity has each of the entry's words.
bool anyNames(const nlohmann::json& entries, const std::string& identity) {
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
          "[harness][driver][regressions][CFGSMITH_LONG_TESTS]") {
  const std::vector<TargetInfo> targets = everyTargetHere();
  Oracle oracle(workerSetup(), targets, Seconds(0.5));
  int replays = 0;
  for (const TargetInfo& target : targets) {
    const std::string identity = identityOf(target);
    for (const std::filesystem::path& folder : findingFolders(sourcePath("corpus/regressions"))) {
      const Finding finding = Finding::load(folder);
      const auto versions = nlohmann::json::parse(readFile(folder / "versions.json"));
      const bool fails = anyNames(versions["fails"], identity);
      const bool isListed = fails || anyNames(versions["passes"], identity);
      const bool skips = anyNames(versions.value("skips", nlohmann::json::array()), identity);
      // Another release may have been fixed, but must still take the test.
      if (!isListed && finding.targetId().product != target.id().product) continue;
      INFO(folder.filename() << " on " << identity);
      const Replay replayed = replay(oracle, target, finding);
      if (isListed) CHECK((replayed.verdict.fault() != nullptr) == fails);
      CHECK(replayed.verdict.ran() != skips);
      ++replays;
    }
  }
  CHECK(replays >= 10);
}

}  // namespace cfgsmith::test
