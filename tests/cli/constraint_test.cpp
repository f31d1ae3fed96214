// Campaigns under --where and --violate.
#include "support/deadline.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {
namespace {

const std::string kConstrained = "cfgsmith fuzz --out o --seed 1 --json ";
const std::string kOnValidator = kConstrained + "--target spirv-val ";

// The first problem of a campaign that must end as not tested.
std::string whyNotTested(const ScratchFolder& folder, const std::string& command) {
  const nlohmann::json report = summary(folder, "rm -rf o; " + command, 4);
  CHECK(report["graphs"] == 0);
  CHECK(shell(folder, "cfgsmith report o").status == 4);
  return report["problems"].at(0)["what"];
}

}  // namespace

TEST_CASE("A compiler is given only what --where allows, by either engine", "[cli][constraint]") {
  const ScratchFolder folder;
  writeTool(folder, "! has OpSwitch");
  const std::string fuzz =
      "rm -rf o; " + kConstrained + kToolTarget + "--count 20 --blocks 7 --features none ";
  for (const std::string engine : {"default", "z3"}) {
    const std::string where = " --where 'Valid && Vibrant && AllReachable && no SwitchBlock'";
    CHECK(summary(folder, fuzz + "--engine " + engine + where, 0)["runs"] == 20);
  }
  CHECK(summary(folder, fuzz + "--where 'Valid && some SwitchBlock'", 1)["findings"][0]["count"] ==
        20);
}

TEST_CASE("--violate finds a lax validator, the same for any number of jobs", "[cli][constraint]") {
  const ScratchFolder folder;
  script(folder, "accepts", "true");
  const auto findings = [&](const std::string& jobs) {
    return summary(folder,
                   "rm -rf o; " + kConstrained +
                       "--target spirv-val:./accepts --rules spirv --violate BranchToContinue "
                       "--blocks 8 --count 40 --jobs " +
                       jobs,
                   1)["findings"];
  };
  const nlohmann::json found = findings("1");
  REQUIRE_FALSE(found.empty());
  for (const nlohmann::json& finding : found) CHECK(finding["kind"] == "accepts-invalid");
  CHECK(findings("3") == found);
}

TEST_CASE("A campaign that has no graph to try was not tested", "[cli][constraint]") {
  const ScratchFolder folder;
  writeTool(folder, "true");
  writeFile(folder / "g.json", toJson(graphOf("e:")));
  const std::string loops = "--count 5 --where 'Valid && AllReachable && some LoopHeader' ";
  CHECK(contains(whyNotTested(folder, kOnValidator + loops + "--blocks 2"), "2 blocks exists"));
  CHECK(contains(whyNotTested(folder, kOnValidator + "--count 5 --where 'Valid && !OutDegree'"),
                 "1 to 36 blocks exists"));
  CHECK(contains(whyNotTested(folder, kOnValidator + loops + "--corpus g.json"), "the corpus"));
  CHECK(contains(whyNotTested(folder, kConstrained + kToolTarget + "--count 5 --violate OutDegree"),
                 "is for validators"));
}

TEST_CASE("--time and Ctrl-C hold while the solver is busy", "[cli][constraint]") {
  const ScratchFolder folder;
  const std::string hopeless = kOnValidator + "--violate UniqueMergeBlock --blocks 24 --engine z3";
  for (const std::string& command :
       {hopeless + " --time 1s",
        hopeless + " 2>log & until grep -qs '0 graphs' log; do sleep 0.1; done; kill -INT $!; "
                   "wait $!"}) {
    const Clock::time_point start = Clock::now();
    CHECK(contains(whyNotTested(folder, command), "stopped before any was found"));
    CHECK(secondsSince(start) < 15);
  }
}

TEST_CASE("A constrained campaign resumes, and starts again under another constraint",
          "[cli][constraint]") {
  const ScratchFolder folder;
  const std::string fuzz = kOnValidator + "--blocks 6 --violate MultipleOutEdges ";
  CHECK(summary(folder, fuzz + "--count 10", 0)["graphs"] == 10);
  CHECK(summary(folder, fuzz + "--count 25 --rules alloy", 0)["graphs"] == 25);
  const CommandResult changed = shell(folder, fuzz + "--count 25 --max-successors 2");
  CHECK(contains(changed.err, "the count starts again"));
  CHECK(nlohmann::json::parse(changed.out)["graphs"] == 50);
}

TEST_CASE("fuzz rejects the constraints that generate rejects", "[cli][constraint]") {
  const ScratchFolder folder;
  for (const std::string options :
       {"--blocks 5 --where 'Valid &&'", "--blocks 5 --violate ValidBrakeBlock",
        "--blocks 5 --violate ,", "--blocks 5 --where Valid --violate OutDegree",
        "--blocks 600 --engine z3"}) {
    INFO(options);
    const CommandResult generated = shell(folder, "cfgsmith generate " + options);
    const CommandResult fuzzed = shell(folder, kOnValidator + "--count 1 " + options);
    CHECK((generated.status == 2 && fuzzed.status == 2));
    CHECK(contains(fuzzed.err, generated.err));
  }
  writeFile(folder / "g.json", toJson(graphOf("e:")));
  CHECK(shell(folder, kOnValidator + "--count 1 --engine z3 --corpus g.json").status == 2);
}

}  // namespace cfgsmith::test
