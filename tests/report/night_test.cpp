// The night's health is on record, through resumptions, merges and upgrades.
#include "harness/report/night.hpp"

#include "corpus/store.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {

namespace {

const std::string kQuietTarget = "command:true {}";
const std::string kQuietNight =
    "cfgsmith fuzz --json --seed 7 --jobs 1 --blocks 6 --features phi --target '" + kQuietTarget +
    "' ";

Logbook logbookIn(const std::filesystem::path& folder) {
  return Store(folder, Store::Access::Read).state.logbook;
}

std::chrono::sys_seconds wallClock() {
  return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
}

}  // namespace

TEST_CASE("A campaign records its date, versions and what it tried, and a resumption adds to them",
          "[cli][report]") {
  const ScratchFolder folder;
  writeFile(folder / "g.json", toJson(graphOf("e:h h:c/Lm,c c:h,m m:")));
  const std::string fuzz =
      "cfgsmith fuzz --json --seed 7 --jobs 1 --features none --corpus g.json --target "
      "'command:true {}' --out o";
  const auto before = wallClock();
  const nlohmann::json first = summary(folder, fuzz + " --count 1", 0);
  CHECK((first["traits"]["loop"] == 1 && first["traits"]["switch"] == 0));
  CHECK(first["features"]["phi"] == 0);
  CHECK((first["seeds"].dump() == "[7]" && first["baselineRuns"].is_null()));
  std::string versions = "cfgsmith " + first["versions"]["cfgsmith"].get<std::string>() + "\n";
  for (const std::string line : first["versions"]["libraries"]) versions += line + "\n";
  CHECK(versions == shell(folder, "cfgsmith --version").out);
  CHECK(first["versions"]["targets"].contains(kQuietTarget));
  CHECK(summary(folder, fuzz + " --count 1", 0) == first);

  const Night night = Night::of(Store(folder / "o", Store::Access::Read).state);
  CHECK((before <= night.firstBegan && night.lastBegan <= wallClock()));
  CHECK((night.isWhole() && night.effort.searching > 0 && night.effort.reducing == 0));
  const std::vector<Sitting> sittings = logbookIn(folder / "o").sittings;
  REQUIRE(sittings.size() == 2);
  CHECK((sittings[0].graphs == 1 && sittings[1].graphs == 0 && sittings[1].effort.searching == 0));
  CHECK(contains(readFile(folder / "o/report.html"), "<h1>Clean</h1>"));
}

TEST_CASE("Time spent on a failure counts as reducing, and is in the JSON only with the times",
          "[cli][report]") {
  const ScratchFolder folder;
  writeTool(folder, "! has OpLoopMerge || kill -SEGV $$");
  const std::string fuzz =
      "cfgsmith fuzz --json --seed 1 --jobs 1 --blocks 5 --features none --count 8";
  CHECK_FALSE(summary(folder, fuzz + kToolTarget + "--out o", 1).contains("reducingSeconds"));
  const nlohmann::json report = summary(folder, "cfgsmith report o --json", 1);
  const double searching = report["searchingSeconds"];
  const double reducing = report["reducingSeconds"];
  CHECK((searching > 0 && reducing > 0 && searching + reducing <= report["seconds"]));
}

TEST_CASE("A merge counts each shard's health once, and each baseline once", "[cli][report]") {
  const ScratchFolder folder;
  const auto runShards = [&](const std::string& night, const std::string& baseline) {
    int withPhi = 0;
    for (const std::string shard : {"0", "1"}) {
      const std::string command = "s=" + shard + "; " + kQuietNight +
                                  "--count 10 --shard $s/2 --out " + night + "/$s " + baseline;
      withPhi += summary(folder, command, 0)["features"]["phi"].get<int>();
    }
    const std::string merge = "cfgsmith merge --json " + night + "/* --out " + night + "/all";
    nlohmann::json merged = summary(folder, merge, 0);
    CHECK((withPhi > 0 && merged["features"]["phi"] == withPhi));
    CHECK(summary(folder, merge, 0) == merged);
    CHECK(logbookIn(folder / night / "all").sittings.size() == 2);
    return merged;
  };
  runShards("mon", "");
  CHECK(runShards("tue", "--baseline mon/all")["baselineRuns"][kQuietTarget] == 10);
  CHECK(runShards("wed", "--baseline tue/$s")["baselineRuns"][kQuietTarget] == 10);
}

TEST_CASE("Last night's runs follow a target to its new name", "[cli][report]") {
  const ScratchFolder folder;
  summary(folder, kQuietNight + "--count 12 --out mon", 0);
  const nlohmann::json report = summary(folder,
                                        "cfgsmith fuzz --json --jobs 1 --seed 1 --count 3 --out "
                                        "tue --baseline mon --target 'command:: {}'",
                                        0);
  CHECK(report["baselineRuns"].dump() == R"({"command:: {}":12,"command:true {}":12})");
  CHECK(contains(readFile(folder / "tue/report.html"), "<span class=\"pill warn\">-75%</span>"));
}

TEST_CASE("What format 1 did not record stays unknown, even once it is merged with what is",
          "[cli][report]") {
  const ScratchFolder folder;
  copy(sourcePath("tests/fixtures/campaign-format-1"), folder / "old",
       std::filesystem::copy_options::recursive);
  const nlohmann::json old = summary(folder, "cfgsmith report old --json", 1);
  CHECK((old["seeds"].dump() == "[1]" && old["versions"]["cfgsmith"].is_null()));
  CHECK(contains(readFile(folder / "old/report.html"), "Traits and features tried: unknown"));
  summary(folder, kQuietNight + "--count 3 --out new", 0);
  const nlohmann::json merged = summary(folder, "cfgsmith merge old new --out all --json", 1);
  for (const char* key : {"began", "searchingSeconds", "traits", "features", "baselineRuns"})
    CHECK((old.at(key).is_null() && merged.at(key).is_null()));
  CHECK(contains(readFile(folder / "all/report.html"),
                 "An earlier release tested 300 of the graphs"));
}

}  // namespace cfgsmith::test
