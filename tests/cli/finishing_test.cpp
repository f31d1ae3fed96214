// A campaign finishes its findings, and compares them with other targets, builds and groups.
#include "corpus/finding.hpp"
#include "harness/filing/blame.hpp"
#include "harness/filing/sightings.hpp"
#include "tests/runner/fake_gpu.hpp"

namespace cfgsmith::test {

namespace {

const std::string kCrashOnSwitch = "! has OpSwitch || kill -SEGV $$";

// A campaign of one test, which has a switch.
std::string oneSwitch(const ScratchFolder& folder, const std::string& rest) {
  writeFile(folder / "g.json", toJson(graphOf("e:m,a/Wm a:m m:")));
  return "cfgsmith fuzz --json --jobs 1 --seed 1 --count 1 --corpus g.json --features none "
         "--pack 1 --timeout 500ms " +
         rest + " ";
}

Finding filed(const ScratchFolder& folder, const nlohmann::json& entry) {
  return Finding::load(folder / entry.at("dir").get<std::string>());
}

std::string nameOfGroup(const nlohmann::json& entry) {
  return std::filesystem::path(entry.at("dir").get<std::string>()).filename();
}

// Each as `target: result`, with the result as finding.json spells it.
Names sightingsIn(const ScratchFolder& folder, const nlohmann::json& entry) {
  const auto record =
      nlohmann::json::parse(readFile(folder / entry.at("dir").get<std::string>() / "finding.json"));
  Names seen;
  for (const nlohmann::json& sighting : record["sightings"])
    seen.insert(sighting["target"].get<std::string>() + ": " +
                sighting["result"].get<std::string>());
  return seen;
}

// A spirv-opt that copies its input, unless that has the instruction.
void writeOptimiser(const ScratchFolder& folder, const std::string& name,
                    const std::string& fatal) {
  script(folder, name,
         R"([ "$1" != --version ] || { echo "SPIRV-Tools v2026.1"; exit; }
while [ $# -gt 3 ]; do shift; done
! spirv-dis "$1" | grep -q )" +
             fatal + R"( || kill -SEGV $$
cp "$1" "$3")");
}

}  // namespace

TEST_CASE("Finishing: a finding is finished once for each build", "[nights]") {
  const ScratchFolder folder;
  writeTool(folder, "echo >>runs; " + kCrashOnSwitch);
  const std::string fuzz = oneSwitch(folder, "--out o" + kToolTarget);
  const nlohmann::json first = summary(folder, fuzz, 1)["findings"].at(0);
  Finding finding = filed(folder, first);
  CHECK(finding.finished);

  finding.evidence.notes = {"stale"};
  finding.save(folder / first["dir"].get<std::string>(), "");
  CHECK(filed(folder, summary(folder, fuzz, 1)["findings"].at(0)).evidence.notes ==
        finding.evidence.notes);
  writeTool(folder, kCrashOnSwitch);
  const nlohmann::json rebuilt = summary(folder, fuzz, 1)["findings"].at(0);
  CHECK(rebuilt["dir"] == first["dir"]);
  CHECK(filed(folder, rebuilt).finished);
  CHECK(filed(folder, rebuilt).evidence.notes != finding.evidence.notes);
}

TEST_CASE("Finishing: a finding that Ctrl-C cuts short still has its command", "[nights]") {
  const ScratchFolder folder;
  // Its third crash is in the reduction of the case.
  writeTool(folder,
            "has OpSwitch || exit 0; echo >>crashes\n"
            "[ $(wc -l <crashes) != 3 ] || kill -INT $(cat pid); kill -SEGV $$");
  const nlohmann::json report =
      summary(folder, "echo $$ >pid; exec " + oneSwitch(folder, "--out o" + kToolTarget), 1);
  const Finding finding = filed(folder, report["findings"].at(0));
  CHECK_FALSE(finding.finished);
  CHECK(contains(finding.evidence.commands.at(1), "./tool"));
}

TEST_CASE("Finishing: a resume takes up what was left, unless it was edited", "[nights]") {
  const ScratchFolder folder;
  writeTool(folder, kCrashOnSwitch);
  const std::string fuzz = oneSwitch(folder, "--out o" + kToolTarget);
  const std::filesystem::path place =
      folder / summary(folder, fuzz, 1)["findings"].at(0)["dir"].get<std::string>();
  Finding finding = Finding::load(place);
  finding.finished = false;
  finding.save(place, "");
  summary(folder, fuzz, 1);
  CHECK(Finding::load(place).finished);

  finding.save(place, "");
  writeFile(place / "README.txt", "mine");
  summary(folder, fuzz, 1);
  CHECK(readFile(place / "README.txt") == "mine");
}

TEST_CASE("Finishing: a bug is not fixed while its unreduced test fails", "[nights]") {
  const ScratchFolder folder;
  writeTool(folder, kCrashOnSwitch);
  const std::string fuzz = oneSwitch(folder, "--out o" + kToolTarget);
  const nlohmann::json first = summary(folder, fuzz, 1)["findings"].at(0);
  REQUIRE(isReducedBeyondRecipe(filed(folder, first)));
  writeTool(folder, "has OpStore || exit 0; " + kCrashOnSwitch);
  const CommandResult replayed = shell(folder, "cfgsmith replay o" + kToolTarget);
  CHECK((replayed.status == 1 && contains(replayed.out, "that it was reduced from")));
  const nlohmann::json next =
      summary(folder, oneSwitch(folder, "--out p --baseline o" + kToolTarget), 0);
  CHECK(findingsIn(next) == Names{"crash switch: still failing"});
  CHECK(contains(disassemble(filed(folder, next["findings"].at(0)).job.test.module), "OpStore"));
}

TEST_CASE("Finishing: a finding is tried on the other targets", "[nights]") {
  const ScratchFolder folder;
  writeTool(folder, kCrashOnSwitch);
  const nlohmann::json report = summary(
      folder,
      oneSwitch(folder, "--out o --target spirv-val --target 'command:true {}'" + kToolTarget), 1);
  CHECK(sightingsIn(folder, report["findings"].at(0)) ==
        Names{"command:true {}: passes", "spirv-opt: passes"});
  CHECK(filed(folder, report["findings"][0]).blame.empty());
  const nlohmann::json next = summary(
      folder, oneSwitch(folder, "--out p --baseline o --target 'command:: {}'" + kToolTarget), 0);
  CHECK(sightingsIn(folder, next["findings"].at(0)).contains("command:: {}: passes"));
}

TEST_CASE("Finishing: a hang goes to nothing that may be hardware", "[nights]") {
  const ScratchFolder folder;
  Finding finding = Finding::load(sourcePath("corpus/regressions/opt-dead-branch-hang"));
  const auto targets =
      openTargets({"command:touch " + (folder / "ran").string() + " # {amber}"}, workerSetup());
  Oracle oracle(workerSetup(), {}, kDefaultTimeLimit);
  finding = compared(oracle, targets, finding, {});
  CHECK(finding.sightings.at(0).detail == "skipped: it might hang or lose the device");
  CHECK_FALSE(exists(folder / "ran"));
}

TEST_CASE("Finishing: spirv-opt is blamed only where it is in the driver", "[nights]") {
  Finding finding = Finding::load(sourcePath("tests/fixtures/swiftshader-if-conversion"));
  Oracle oracle(workerSetup(), {}, kDefaultTimeLimit);
  CHECK(contains(compared(oracle, {}, finding, {}).blame,
                 "spirv-opt's bug, in the pass if-conversion"));
  finding.targetVersion = "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6";
  finding = compared(oracle, {}, finding, {});
  CHECK(finding.sightings.at(0).result == Sighting::Result::StillFails);
  CHECK(finding.blame.empty());
}

TEST_CASE("A driver's finding is replayed on spirv-opt under -O", "[nights]") {
  const ScratchFolder folder;
  const CommandResult result =
      shell(folder, "cfgsmith replay --target spirv-opt " +
                        sourcePath("tests/fixtures/swiftshader-if-conversion").string());
  CHECK(result.status == 1);
}

TEST_CASE("Finishing: a test that unrelated implementations all fail is in doubt", "[nights]") {
  Finding finding = Finding::load(sourcePath("corpus/regressions/lavapipe-early-join"));
  const TargetInfo radv{"radv", {TargetRole::Executor, "NAVI21, Mesa 26.2.6"}};
  const TargetInfo nvidia{"vulkan#1", {TargetRole::Executor, "NVIDIA H100, 580.1"}};
  const TargetInfo mali{"vulkan#2", {TargetRole::Executor, "Mali-G78, v1.r44"}};
  const Replay fails{Replay::Result::StillFails, finding.fault};
  const Oracle oracle(workerSetup(), {}, kDefaultTimeLimit);
  const auto blame = [&](std::vector<Opinion> opinions) {
    return blameFor(oracle, finding, opinions, {});
  };
  CHECK(contains(blame({{&nvidia, fails}, {&mali, fails}}), "3 unrelated implementations"));
  CHECK(blame({{&nvidia, fails}, {&radv, fails}}).empty());
  CHECK(blame({{&nvidia, fails}, {&mali, fails}, {&radv, {Replay::Result::Passes}}}).empty());
}

TEST_CASE("Finishing: a name outlasts a path, and two builds keep a group each", "[nights]") {
  const ScratchFolder folder;
  writeOptimiser(folder, "a", "OpSwitch");
  writeOptimiser(folder, "b", "OpSwitch");
  const std::string name = nameOfGroup(
      summary(folder, oneSwitch(folder, "--out 1 --target spirv-opt:./a"), 1)["findings"].at(0));
  CHECK(nameOfGroup(
            summary(folder, oneSwitch(folder, "--out 2 --target spirv-opt:./b"), 1)["findings"].at(
                0)) == name);
  const nlohmann::json both = summary(
      folder, oneSwitch(folder, "--out 3 --target spirv-opt:./a --target spirv-opt:./b"), 1);
  REQUIRE(both["findings"].size() == 2);
  for (const nlohmann::json& entry : both["findings"]) {
    const bool isFirst = entry["target"].get<std::string>().ends_with("/a");
    CHECK(nameOfGroup(entry) == (isFirst ? name : name + "-2"));
    CHECK(filed(folder, entry).links == std::vector{isFirst ? name + "-2" : name});
  }
  for (int merge = 0; merge < 2; ++merge) {
    shell(folder, "cfgsmith merge 1 2 --out all");
    CHECK(summary(folder, "cfgsmith report all --json", 1)["findings"].size() == 2);
  }
}

TEST_CASE("Finishing: one bug's kinds are linked, and no other group", "[nights]") {
  const ScratchFolder folder;
  std::string graphs;
  for (const char* graph : {"e:m,m/Sm m:", "e:h h:s/Lx,c s:m,m/Sm m:c c:h,x x:", "e:m,a/Wm a:m m:",
                            "e:h h:s/Lx,c s:m,a/Wm a:m m:c c:h,x x:"})
    graphs += toJson(graphOf(graph)) + "\n";
  writeFile(folder / "g.json", graphs);
  // Each fails in another way with a loop. But that two bugs need a switch is no surprise.
  writeTool(folder, R"(fail() { has OpLoopMerge && what=loop; echo "error: $1 $what"; exit 1; }
! echo "$text" | grep -q 'OpBranchConditional [^ ]* \([^ ]*\) \1\b' || fail labels
! has OpSwitch || fail switch)");
  const nlohmann::json report = summary(
      folder,
      "cfgsmith fuzz --json --jobs 1 --seed 1 --count 4 --corpus g.json --features none --out o" +
          kToolTarget,
      1);
  REQUIRE(report["findings"].size() == 4);
  for (const nlohmann::json& entry : report["findings"]) {
    const Finding finding = filed(folder, entry);
    REQUIRE(finding.links.size() == (contains(finding.fault.message, "labels") ? 1 : 0));
    for (const std::string& other : finding.links)
      CHECK(Finding::load(folder / "o/findings" / other).links == std::vector{nameOfGroup(entry)});
  }
}

TEST_CASE("Finishing: the baseline's build tells a regression from a bug newly seen", "[nights]") {
  const ScratchFolder folder;
  const auto night = [&](const std::string& rest) {
    return summary(folder, oneSwitch(folder, "--target spirv-opt:./new " + rest), 1);
  };
  const Names regression{"crash switch,-O: regression"};
  const Names newlySeen{"crash switch,-O: new"};
  writeOptimiser(folder, "old", "OpKill");
  writeOptimiser(folder, "new", "OpSwitch");
  summary(folder, oneSwitch(folder, "--out 0 --target spirv-opt:./old"), 0);
  CHECK(findingsIn(night("--out 1 --baseline 0")) == regression);
  CHECK(findingsIn(night("--out 1 --baseline 0")) == regression);

  // It has changed, so it is no longer the baseline's, unless it is named.
  writeOptimiser(folder, "old", "OpUnreachable");
  CHECK(findingsIn(night("--out 2 --baseline 0")) == newlySeen);
  shell(folder, "cfgsmith merge 2 1 --out all");
  CHECK(findingsIn(summary(folder, "cfgsmith report all --json", 1)) == regression);
  const std::string named = "--out 2 --baseline 0 --baseline-target spirv-opt:./old";
  writeOptimiser(folder, "old", "'Op[S]witch'");
  const nlohmann::json report = night(named);
  CHECK(findingsIn(report) == newlySeen);
  CHECK(filed(folder, report["findings"].at(0)).sightings.back().detail ==
        "the baseline's build has this bug too");

  for (const char* wrong :
       {"--baseline-target spirv-opt", "--baseline 0 --baseline-target spirv-val",
        "--baseline 0 --baseline-target spirv-opt:./absent"}) {
    const CommandResult result =
        shell(folder, oneSwitch(folder, "--out 3 --target spirv-opt:./new") + wrong);
    CHECK((result.status == 2 && contains(result.err, "--baseline-target")));
  }
}

TEST_CASE("Finishing: a baseline's command runs only if it is named", "[nights]") {
  const ScratchFolder folder;
  const std::string old = " 'command:touch ran # {}'";
  writeTool(folder, kCrashOnSwitch);
  summary(folder, oneSwitch(folder, "--out 0 --target" + old), 0);
  const std::string night = oneSwitch(folder, "--out 1 --baseline 0" + kToolTarget);
  CHECK(findingsIn(summary(folder, "rm ran; " + night, 1)) == Names{"crash switch: new"});
  CHECK_FALSE(exists(folder / "ran"));
  CHECK(findingsIn(summary(folder, night + "--baseline-target" + old, 1)) ==
        Names{"crash switch: regression"});
}

TEST_CASE("Finishing: replay runs every target, and gives one status", "[nights]") {
  const ScratchFolder folder;
  writeTool(folder, kCrashOnSwitch);
  summary(folder, oneSwitch(folder, "--out o" + kToolTarget), 1);
  const std::string passes = " --target 'command:true {}'";
  const std::string skips = " --target 'command:exit 77 # {}'";
  const std::string missing = " --target spirv-opt:./absent";
  for (const auto& [targets, status] :
       std::vector<std::pair<std::string, int>>{{passes, 0},
                                                {passes + kToolTarget, 1},
                                                {skips + kToolTarget, 1},
                                                {passes + skips, 125},
                                                {passes + missing, 125},
                                                {passes + " --target spirv-val", 0},
                                                {" --target spirv-val", 125}}) {
    INFO(targets);
    CHECK(shell(folder, "cfgsmith replay o/findings/*" + targets).status == status);
  }
  CHECK(shell(folder, "cfgsmith corpus replay o" + passes + kToolTarget).status == 1);
  CHECK(shell(folder, "cfgsmith replay o" + passes + missing).status == 125);
  const std::string ofValidator = sourcePath("corpus/regressions/val-loop-header-forks");
  const std::string ofOptimiser = sourcePath("corpus/regressions/opt-array-insert-crash");
  const CommandResult ofNone =
      shell(folder, "cfgsmith replay " + ofValidator + " " + ofOptimiser + skips);
  CHECK(ofNone.status != 0);
  CHECK((contains(ofNone.out, "on command:exit 77") && contains(ofNone.out, " on spirv-opt")));
}

TEST_CASE("Finishing: replay runs every device of a driver", "[nights][driver]") {
  const ScratchFolder folder;
  const std::string replay =
      withFakeGpu(folder, "") + "VK_ICD_FILENAMES=fake.json:" + lavapipeManifest() +
      " cfgsmith replay " + sourcePath("corpus/regressions/lavapipe-early-join").string();
  const std::string all = shell(folder, replay + " --target vulkan").out;
  CHECK((contains(all, " on vulkan (") && contains(all, " on vulkan#1 (")));
  CHECK_FALSE(contains(shell(folder, replay + " --target vulkan#1").out, " on vulkan ("));
}

TEST_CASE("Finishing: compiling rules out only what compiling showed", "[nights]") {
  Finding finding = Finding::load(sourcePath("corpus/regressions/lavapipe-early-join"));
  const Pass compiled{Pass::How::OnlyCompiled};
  CHECK(resultOf(finding, compiled) == Replay::Result::NotRun);
  finding.fault = {FaultKind::Crash, "Segmentation fault: in run"};
  CHECK(resultOf(finding, compiled) == Replay::Result::NotRun);
  CHECK(resultOf(finding, Pass()) == Replay::Result::Passes);
  finding.fault.whileCompiling = true;
  CHECK(resultOf(finding, compiled) == Replay::Result::Passes);
}

}  // namespace cfgsmith::test
