// A night on which a target was not tested is never green.
#include "tests/helpers.hpp"

namespace cfgsmith::test {

namespace {

const std::string kShortNight = "cfgsmith fuzz --seed 1 --count 60 --json ";

nlohmann::json untested(const ScratchFolder& folder, const std::string& command,
                        const std::string& out = "o") {
  nlohmann::json report = summary(folder, command + " --out " + out, 4);
  CHECK(contains(readFile(folder / out / "junit.xml"), "<error message="));
  CHECK(contains(readFile(folder / out / "report.html"), "Not tested: "));
  CHECK(shell(folder, "cfgsmith report " + out).status == 4);
  return report;
}

std::string problemIn(const nlohmann::json& report) { return report["problems"].at(0)["what"]; }

}  // namespace

TEST_CASE("A target that is missing or fails a trivial test was not tested", "[health]") {
  for (const char* target : {"'command:exit 77'", "'command:exit 77 # {}'", "'command:false {}'",
                             "'command:no-such-program {}'", "'command:true {} {out}'",
                             "'command:sleep 9 # {}' --timeout 20ms", "spirv-opt:/no/such/file",
                             "vulkan:none.json", "spirv-val:false"}) {
    const ScratchFolder folder;
    const nlohmann::json report = untested(folder, kShortNight + "--target " + target);
    CHECK((report["runs"] == 0 && report["findings"].empty()));
  }
  CHECK(shell(ScratchFolder(), kShortNight + "--out o --target vulcan").status == 2);
}

TEST_CASE("With no driver, nothing else is fuzzed in its place", "[health]") {
  const ScratchFolder folder;
  const std::string command = "VK_ICD_FILENAMES=/none.json " + kShortNight + "--target vulkan";
  CHECK(untested(folder, command)["runs"] == 0);
  CHECK(contains(shell(folder, command + " --out o").err, "mesa-vulkan-drivers"));
  CHECK(untested(folder, command + " --target spirv-val", "both")["runs"] == 60);
}

TEST_CASE("A target that skips nearly everything was not tested", "[health]") {
  const ScratchFolder folder;
  writeTool(folder, "! has Merge || exit 77");
  CHECK(contains(problemIn(untested(folder, kShortNight + kToolTarget)), "of its 60 tests"));
  untested(folder, kShortNight + kToolTarget);
  writeTool(folder, "! has OpSwitch || exit 77");
  summary(folder, kShortNight + kToolTarget + "--out o", 0);
}

TEST_CASE("A target that breaks down is retired, and the others go on", "[health]") {
  const ScratchFolder folder;
  for (const char* breakdown : {"exit 77", "kill -SEGV $$", "echo unplugged; exit 1"}) {
    writeTool(folder,
              std::string("echo >>runs; [ $(wc -l <runs) -lt 25 ] || { ") + breakdown + "; }");
    const nlohmann::json report = untested(
        folder, "rm -rf runs o; " + kShortNight + kToolTarget + "--target 'command:true {}'");
    CHECK((report["graphs"] == 60 && report["findings"].empty() && report["problems"].size() == 1));
    untested(folder, "rm -rf next; " + kShortNight + kToolTarget + "--baseline o", "next");
  }
  // Once it is mended, what it did while it was broken is no finding.
  writeTool(folder, "true");
  summary(folder, kShortNight + kToolTarget + "--out mended --baseline next", 0);
}

TEST_CASE("A worker that cannot start again retires only its target", "[health]") {
  const ScratchFolder folder;
  script(
      folder, "val",
      R"(echo >>runs; [ $(wc -l <runs) -lt 9 ] || { rm val; kill -9 $PPID; }; exec spirv-val "$@")");
  const nlohmann::json report = untested(
      folder, kShortNight + "--jobs 1 --target spirv-val:./val --target 'command:true {}'");
  CHECK((report["graphs"] == 60 && contains(problemIn(report), "could not be started")));
}

TEST_CASE("A build that crashes on everything is not the old bug still failing", "[health]") {
  const ScratchFolder folder;
  writeTool(folder, "! has OpSwitch || { echo 'error: no switches'; exit 1; }");
  summary(folder, kShortNight + kToolTarget + "--out monday", 1);
  writeTool(folder, "kill -SEGV $$");
  CHECK(findingsIn(untested(folder, kShortNight + kToolTarget + "--baseline monday")) ==
        Names{"crash : new", "rejects-valid switch: not rerun"});
}

TEST_CASE("A device that the driver no longer offers is missed every night", "[health][driver]") {
  const ScratchFolder folder;
  const std::string manifest = lavapipeTarget().substr(std::strlen("vulkan:"));
  const std::string night =
      " cfgsmith fuzz --seed 1 --count 2 --blocks 2 --features none --json --target vulkan";
  std::filesystem::copy_file(manifest, folder / "second.json");
  const CommandResult first =
      shell(folder, "VK_ICD_FILENAMES=" + manifest + ":second.json" + night + " --out 1");
  REQUIRE(contains(first.err, "vulkan#1"));
  for (const int day : {2, 3}) {
    CHECK(contains(problemIn(untested(folder,
                                      "VK_ICD_FILENAMES=" + manifest + night + " --baseline " +
                                          std::to_string(day - 1),
                                      std::to_string(day))),
                   "fewer devices"));
  }
  CHECK(
      shell(folder, "VK_ICD_FILENAMES=" + manifest + night + "'#0' --baseline 3 --out 4").status <=
      1);
}

TEST_CASE("A merge of dead or missing shards was not tested", "[health]") {
  const ScratchFolder folder;
  const std::string shard = kShortNight + kToolTarget + "--shard ";
  writeTool(folder, "true");
  summary(folder, shard + "0/2 --out s0", 0);
  summary(folder, shard + "1/2 --out s1", 0);
  writeTool(folder, "exit 77");
  summary(folder, shard + "1/2 --out broken", 4);
  writeTool(folder, "has OpLoopMerge && kill -9 $(cat pid); true");
  shell(folder, shard + "1/2 --out killed & echo $! >pid; wait");
  CHECK(contains(readFile(folder / "killed/junit.xml"), "<error message="));

  CHECK(contains(problemIn(untested(folder, "cfgsmith merge --json s0")), "1 of 2 are missing"));
  summary(folder, "cfgsmith merge --json s1 --out o", 0);
  for (const std::string dead : {"broken", "killed", "absent"})
    untested(folder, "cfgsmith merge --json s0 " + dead, "with-" + dead);
}

}  // namespace cfgsmith::test
