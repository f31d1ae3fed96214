// From one night to the next, old bugs stay old and new bugs stay new.
#include <absl/strings/str_replace.h>

#include "harness/report/conclusion.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {

namespace {

std::string night(const std::string& bugs, int number, const std::string& target = kMockTarget) {
  return withBugs(bugs) + "cfgsmith fuzz --json --count 100 --seed " + std::to_string(number) +
         " --out " + std::to_string(number) + target +
         (number > 1 ? "--baseline " + std::to_string(number - 1) : "");
}

}  // namespace

TEST_CASE("A second bug with the first one's symptom is new", "[nights]") {
  for (const auto& [old, added, expected] : std::vector<std::array<std::string, 3>>{
           {"wrong-selection", "wrong-switch", "wrong-result switch: new"},
           {"unknown-in-continue", "unknown-weights", "rejects-valid branch-weights: new"},
           {"stack-nested-loop", "stack-early-join", "crash selection,early-join: new"},
           // These have the first one's whole trigger, so it takes a control to show them.
           {"crash-wide-switch", "crash-loop-and-switch", "crash loop,switch: new"},
           {"crash-three-loops", "crash-loop-and-switch", "crash loop,switch: new"}}) {
    const ScratchFolder folder;
    CHECK(summary(folder, night(old, 1), 1)["findings"].size() == 1);
    summary(folder, night(old, 2), 0);
    const Names found = findingsIn(summary(folder, night(old + "," + added, 3), 1));
    // The ingredients may have met in two functions.
    CHECK((found.contains(expected) ||
           found.contains(absl::StrReplaceAll(expected, {{":", ",values,calls:"}}))));
  }
}

TEST_CASE("A bug that needs enough of something is one group, and hides no other", "[nights]") {
  const ScratchFolder folder;
  const std::string count = R"(many() { [ $(echo "$text" | grep -c $1) -ge $2 ]; }; )";
  writeTool(folder, count + "! many OpLabel 22 || kill -SEGV $$");
  CHECK(findingsIn(summary(folder, night("", 1, kToolTarget), 1)) == Names{"crash : new"});
  summary(folder, night("", 2, kToolTarget), 0);
  writeTool(folder, count + "! many OpLabel 22 && ! many OpLoopMerge 2 || kill -SEGV $$");
  CHECK(findingsIn(summary(folder, night("", 3, kToolTarget), 1)) ==
        Names{"crash : still failing", "crash loop: new"});
}

TEST_CASE("An audit finds a bug that hides behind another in the same build", "[nights]") {
  const ScratchFolder folder;
  writeFile(folder / "g.json", toJson(graphOf("e:m,a,b,c/Wm a:m b:m c:m m:")));
  const std::string fuzz = withBugs("crash-wide-switch,crash-loop-and-switch") +
                           "cfgsmith fuzz --json --seed 2 --out o" + kMockTarget;
  CHECK(findingsIn(summary(folder, fuzz + "--corpus g.json --count 1", 1)) ==
        Names{"crash switch: new"});
  CHECK(findingsIn(summary(folder, fuzz + "--count 300", 1)).contains("crash loop,switch: new"));
}

TEST_CASE("A flaky bug that fails often is reduced, and hides no other", "[nights]") {
  const ScratchFolder folder;
  const std::string oneJob = " --jobs 1 --features none" + kToolTarget;
  const std::string sometimes =
      " || { echo >>runs; [ $(($(wc -l <runs) % 3)) != 0 ] || kill -SEGV $$; }";
  writeTool(folder, "! has OpSwitch" + sometimes);
  CHECK(findingsIn(summary(folder, night("", 1, oneJob), 1)) == Names{"crash switch: new"});
  writeTool(folder, "! has OpSwitch && ! has OpLoopMerge" + sometimes);
  CHECK(findingsIn(summary(folder, night("", 2, oneJob), 1)) ==
        Names{"crash switch: still failing", "crash loop: new"});
}

TEST_CASE("A case with two bugs gives the one that is not known", "[nights]") {
  const ScratchFolder folder;
  summary(folder, night("wrong-selection", 1), 1);
  writeFile(folder / "both.json", toJson(graphOf("e:a,s/Ss a:s s:m,b/Wm b:m m:")));
  CHECK(findingsIn(summary(folder,
                           withBugs("wrong-selection,wrong-switch") +
                               "cfgsmith fuzz --json --corpus both.json --count 1 --seed 1 "
                               "--features none --out 2 --baseline 1" +
                               kMockTarget,
                           1)) ==
        Names{"wrong-result selection: still failing", "wrong-result switch: new"});
}

TEST_CASE("Two bugs with one message are two groups, each with its own line", "[nights]") {
  const ScratchFolder folder;
  writeTool(folder,
            "if has OpSwitch || has OpLoopMerge; then echo 'error: cannot lower this'; exit 1; fi");
  CHECK(findingsIn(summary(folder, night("", 1, kToolTarget), 1)) ==
        Names{"rejects-valid loop: new", "rejects-valid switch: new"});
  const std::string line = "grep -h 'shape(loop)' 1/findings/*/README.txt >known; ";
  CHECK(findingsIn(summary(folder, line + "cfgsmith report 1 --json --known known", 1)) ==
        Names{"rejects-valid loop: known", "rejects-valid switch: new"});
}

TEST_CASE("A fixed bug explains nothing, and comes back as a regression", "[nights]") {
  const ScratchFolder folder;
  summary(folder, night("crash-spec-constant", 1), 1);
  const nlohmann::json second = summary(folder, night("crash-loop-and-switch", 2), 1);
  CHECK(findingsIn(second) == Names{"crash loop,switch: new"});
  CHECK(findingsIn(second, "fixed") == Names{"crash spec-constants: fixed"});
  CHECK(summary(folder, night("", 3), 0)["fixed"].size() == 2);
  CHECK(findingsIn(summary(folder, night("crash-spec-constant", 4), 1)) ==
        Names{"crash spec-constants: regression"});
  CHECK(findingsIn(summary(folder, night("crash-spec-constant", 5), 0)) ==
        Names{"crash spec-constants: still failing"});
}

TEST_CASE("Only the same target, having run the test, fixes a bug", "[nights]") {
  const ScratchFolder folder;
  const std::string crashes = "! has OpSwitch || kill -SEGV $$";
  const Names carried{"crash switch: not rerun"};
  writeTool(folder, crashes);
  summary(folder, night("", 1, kToolTarget), 1);
  CHECK(findingsIn(summary(folder, night("", 2, " --target 'command:true {}' "), 0)) == carried);
  writeTool(folder, "! has OpSwitch || exit 77");
  CHECK(findingsIn(summary(folder, night("", 3, kToolTarget), 0)) == carried);
  writeTool(folder, crashes);
  CHECK(findingsIn(summary(folder, night("", 4, " --target 'command:exec ././tool {}' "), 0)) ==
        Names{"crash switch: still failing"});
}

TEST_CASE("A bug whose test was not rerun explains nothing", "[nights]") {
  const ScratchFolder folder;
  writeTool(folder, "! has OpSwitch || kill -SEGV $$");
  summary(folder, night("", 1, kToolTarget), 1);
  writeTool(folder, "has OpSwitch || exit 0; has OpLoopMerge || exit 77; kill -SEGV $$");
  CHECK(findingsIn(summary(folder, night("", 2, kToolTarget), 1)) ==
        Names{"crash switch: not rerun", "crash loop,switch: new"});
}

TEST_CASE("A flaky bug is one group, and is fixed only when it stays away", "[nights]") {
  const ScratchFolder folder;
  script(folder, "tool",
         "[ $(wc -c <$1) -lt 1500 ] || { echo >>runs; [ $(($(wc -l <runs) % 9)) != 0 ] || kill "
         "-SEGV $$; }");
  const std::string oneJob = kToolTarget + "--jobs 1 ";
  const nlohmann::json first = summary(folder, night("", 1, oneJob), 1)["findings"];
  CHECK((first.size() == 1 && first[0]["flaky"] == true));
  CHECK(summary(folder, night("", 2, oneJob), 0)["findings"].at(0)["status"] == "still failing");
  script(folder, "tool", "true");
  CHECK(summary(folder, night("", 3, oneJob), 0)["fixed"].size() == 1);
}

TEST_CASE("A resume notices another build, corpus or options", "[nights]") {
  const ScratchFolder folder;
  const std::string fuzz =
      "cfgsmith fuzz --json --count 10 --seed 1 --out o --corpus g.json" + kToolTarget;
  writeTool(folder, "true");
  writeFile(folder / "g.json", toJson(graphOf("e:m,a/Wm a:m m:")));
  summary(folder, fuzz, 0);
  CHECK(summary(folder, fuzz, 0)["graphs"] == 10);
  CHECK(summary(folder, fuzz + "--features none", 0)["graphs"] == 20);
  writeFile(folder / "g.json", toJson(graphOf("e:h h:h,m/Lm,h m:")));
  CHECK(summary(folder, fuzz + "--features none", 0)["graphs"] == 30);
  writeTool(folder, "! has OpLoopMerge || kill -SEGV $$");
  summary(folder, fuzz + "--features none", 1);
  writeTool(folder, "true");
  CHECK(summary(folder, fuzz + "--features none", 0)["fixed"].size() == 1);
}

TEST_CASE("What another device left untriaged under the same name is not tonight's", "[nights]") {
  const Finding failure = Finding::load(sourcePath("corpus/regressions/lavapipe-early-join"));
  CampaignState state;
  state.addSuspect({failure});
  const auto isTonightsWith = [&](const std::string& version) {
    state.targets[failure.target] = {version};
    return Conclusion::of(state).untriaged.at(0).isTonights;
  };
  CHECK(isTonightsWith(failure.targetVersion));
  CHECK_FALSE(isTonightsWith("SwiftShader Device (Subzero), driver 0x1"));
  state.phase = CampaignState::Phase::Merged;
  CHECK(isTonightsWith("SwiftShader Device (Subzero), driver 0x1; " + failure.targetVersion));
}

TEST_CASE("A baseline in format 1 still accounts for its bugs", "[nights][driver]") {
  const ScratchFolder folder;
  const CommandResult result = shell(
      folder, "cfgsmith fuzz --json --count 40 --seed 1 --out o --target " + lavapipeTarget() +
                  " --baseline " + sourcePath("tests/fixtures/campaign-format-1").string());
  REQUIRE(result.status <= 1);
  const nlohmann::json report = nlohmann::json::parse(result.out);
  const auto isOld = [](const nlohmann::json& finding) { return finding["status"] != "new"; };
  CHECK(std::ranges::count_if(report["findings"], isOld) + std::ssize(report["fixed"]) >= 4);
}

TEST_CASE("An upgraded driver fixes bugs, and a downgrade brings them back",
          "[nights][driver][slow][CFGSMITH_NEW_LAVAPIPE]") {
  const auto newer = optionalSetting("CFGSMITH_NEW_LAVAPIPE");
  REQUIRE(newer);
  const ScratchFolder folder;
  const std::string older = " --target " + lavapipeTarget() + " ";
  summary(folder, night("", 1, older), 1);
  const nlohmann::json second =
      nlohmann::json::parse(shell(folder, night("", 2, " --target vulkan:" + *newer + " ")).out);
  REQUIRE_FALSE(second["fixed"].empty());
  const nlohmann::json third = summary(folder, night("", 3, older), 1);
  const auto nameOfFolder = [](const nlohmann::json& finding) {
    return std::filesystem::path(finding["dir"].get<std::string>()).filename().string();
  };
  // So are the bugs that only this night finds, as the baseline's build passes them.
  Names regressions;
  for (const nlohmann::json& finding : third["findings"]) {
    if (finding["status"] == "regression") regressions.insert(nameOfFolder(finding));
  }
  for (const nlohmann::json& finding : second["fixed"])
    CHECK(regressions.contains(nameOfFolder(finding)));
}

}  // namespace cfgsmith::test
