#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "tests/helpers.hpp"

namespace cfgsmith::test {

namespace {

using nlohmann::json;

const std::string kCrashesOnLoops = kToolTarget + "--seed 1 --json ";

void crashOn(const ScratchFolder& folder, const std::string& opcode) {
  writeTool(folder,
            fmt::format("if has {0}; then echo 'assert failed: {0}'; kill -ABRT $$; fi", opcode));
}

json withoutPlaces(json findings) {
  for (json& finding : findings)
    finding["dir"] = std::filesystem::path(finding["dir"].get<std::string>()).filename();
  return findings;
}

}  // namespace

TEST_CASE("A campaign on lavapipe leaves findings that replay", "[cli][driver]") {
  const ScratchFolder folder;
  const std::string command =
      "cfgsmith fuzz --count 170 --seed 1 --json --target " + lavapipeTarget();
  const CommandResult result = shell(folder, command + " --jobs 2 --out 'a b'");
  const json report = json::parse(result.out);
  CHECK(report["graphs"] == 170);
  CHECK(result.status == (report["findings"].empty() ? 0 : 1));
  if (contains(result.err, "Mesa 22.3")) REQUIRE_FALSE(report["findings"].empty());
  for (const json& finding : report["findings"]) {
    const std::string place = "'" + finding["dir"].get<std::string>() + "'";
    CHECK(finding["blocks"] <= 10);
    CHECK(shell(folder, "cfgsmith replay " + place).status == 1);
    CHECK(shell(folder, "cfgsmith check --rules spirv " + place + "/graph.json && spirv-val " +
                            place + "/test.spv")
              .status == 0);
  }
}

TEST_CASE("Findings are grouped and reduced, the same for any number of jobs", "[cli]") {
  const ScratchFolder folder;
  crashOn(folder, "OpLoopMerge");
  const json findings = summary(
      folder, "cfgsmith fuzz --out one --jobs 1 --count 80" + kCrashesOnLoops, 1)["findings"];
  REQUIRE(findings.size() == 1);
  CHECK(
      (findings[0]["kind"] == "crash" && findings[0]["blocks"] <= 4 && findings[0]["count"] > 20));
  CHECK(withoutPlaces(summary(folder,
                              "cfgsmith fuzz --out three --jobs 3 --count 80" + kCrashesOnLoops,
                              1)["findings"]) == withoutPlaces(findings));
}

TEST_CASE("Against last night, groups are new, still failing, known or fixed", "[cli]") {
  const ScratchFolder folder;
  const std::string fuzz = "cfgsmith fuzz --count 30" + kCrashesOnLoops;
  crashOn(folder, "OpLoopMerge");
  summary(folder, fuzz + "--out monday", 1);
  CHECK(summary(folder, fuzz + "--out tuesday --baseline monday", 0)["findings"][0]["status"] ==
        "still failing");
  writeFile(folder / "known", "command crash OpLoopMerge\n");
  CHECK(summary(folder, "cfgsmith report monday --known known --json",
                0)["findings"][0]["status"] == "known");
  script(folder, "tool", "true");
  CHECK(summary(folder, fuzz + "--out wednesday --baseline tuesday", 0)["fixed"].size() == 1);
  CHECK(shell(folder, "cfgsmith replay monday" + kToolTarget).status == 0);
  crashOn(folder, "OpSwitch");
  CHECK(summary(folder, fuzz + "--out thursday --baseline wednesday", 1)["findings"][0]["status"] ==
        "new");
}

TEST_CASE("Shards split a campaign, and merge into one", "[cli]") {
  const ScratchFolder folder;
  crashOn(folder, "OpLoopMerge");
  const json first =
      summary(folder, "cfgsmith fuzz --out s0 --shard 0/2 --count 41" + kCrashesOnLoops, 1);
  const json second =
      summary(folder, "cfgsmith fuzz --out s1 --shard 1/2 --count 41" + kCrashesOnLoops, 1);
  const json merged = summary(folder, "cfgsmith merge s0 s1 --out all --json", 1);
  CHECK(merged["graphs"] == 41);
  REQUIRE(merged["findings"].size() == 1);
  CHECK(merged["findings"][0]["count"] ==
        first["findings"][0]["count"].get<int>() + second["findings"][0]["count"].get<int>());
  CHECK(shell(folder, "cfgsmith replay all" + kToolTarget).status == 1);
}

TEST_CASE("A killed campaign keeps its findings, leaves no worker, and resumes", "[cli]") {
  const ScratchFolder folder;
  crashOn(folder, "OpLoopMerge");
  const std::string fuzz = "cfgsmith fuzz --out \"$PWD/o\"" + kCrashesOnLoops;
  const std::string untilFound =
      " >summary 2>log & until cfgsmith report o 2>&1 | grep -q '1 new'; do sleep 0.1; done; ";
  const std::string noWorker =
      "while pgrep -f \"$PWD/o/[.]cfgsmith-\" >/dev/null; do sleep 0.1; done; ";
  const json killed = summary(
      folder, fuzz + untilFound + "kill -KILL $!; " + noWorker + "cfgsmith report o --json", 1);
  const int more = killed["graphs"].get<int>() + 20;
  const json resumed = summary(folder, fuzz + "--count " + std::to_string(more), 1);
  CHECK(resumed["graphs"] == more);
  CHECK(resumed["findings"].size() == 1);

  const json interrupted =
      summary(folder,
              "rm -r o; " + fuzz + untilFound +
                  "kill -INT $!; wait $!; status=$?; cat summary; exit $status",
              1);
  CHECK(interrupted["findings"].size() == 1);
}

TEST_CASE("A corpus is tested as it stands before it is edited", "[cli]") {
  const ScratchFolder folder;
  writeFile(folder / "g.json", toJson(graphOf("e:a,b a: b:")));
  script(folder, "accepts", "true");
  const json findings = summary(
      folder, "cfgsmith fuzz --out o --corpus g.json --count 1 --json --target spirv-val:./accepts",
      1)["findings"];
  CHECK(findings.at(0)["kind"] == "accepts-invalid");
}

}  // namespace cfgsmith::test
