// Packs change how fast a campaign goes, and not what it finds.
#include "corpus/finding.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {
namespace {

const std::string kPacked = "cfgsmith fuzz --seed 1 --json --out o --pack 8 ";
const std::string kMany = R"(many() { [ $(echo "$text" | grep -c "$1") -ge $2 ]; }; )";

Finding firstFindingOf(const ScratchFolder& folder, const nlohmann::json& report) {
  return Finding::load(folder / report["findings"].at(0)["dir"].get<std::string>());
}

}  // namespace

TEST_CASE("Packed tests are each counted once, and some stay single", "[packs]") {
  const ScratchFolder folder;
  writeTool(folder, "if has '%test = '; then echo >>packs; else echo >>singles; fi");
  const nlohmann::json report =
      summary(folder, kPacked + "--count 300 --features phi" + kToolTarget, 0);
  CHECK((report["graphs"] == 300 && report["runs"] == 300));
  CHECK(file_size(folder / "packs") < 50);
  CHECK(file_size(folder / "singles") > 3);
}

TEST_CASE("A pack's culprit is filed alone, with a full trace", "[packs]") {
  for (const auto& [bug, expected] : std::vector<std::array<std::string, 2>>{
           {"wrong-switch", "wrong-result switch: new"},
           {"stack-early-join", "crash selection,early-join: new"},
           {"unknown-weights", "rejects-valid branch-weights: new"}}) {
    const ScratchFolder folder;
    const nlohmann::json report =
        summary(folder, withBugs(bug) + kPacked + "--count 200" + kMockTarget, 1);
    CHECK(findingsIn(report) == Names{expected});
    const Finding finding = firstFindingOf(folder, report);
    CHECK_FALSE(finding.source.isPack());
    CHECK_FALSE(finding.job.test.features.has(Feature::HashedPath));
    CHECK(finding.divergence.has_value() == (bug == "wrong-switch"));
  }
}

TEST_CASE("A failure that needs a hashed test keeps it", "[packs]") {
  const ScratchFolder folder;
  writeTool(folder, "! has '%test = ' || ! has OpSwitch || kill -SEGV $$");
  CHECK(findingsIn(summary(folder, kPacked + "--count 60" + kToolTarget, 1)) ==
        Names{"crash switch,values,calls,hashed-path: new"});
}

TEST_CASE("A failure that needs several tests is one finding, with no more of them", "[packs]") {
  const ScratchFolder folder;
  writeTool(folder, kMany + "! many 'OpName.*\\\"test\\\"' 3 || kill -SEGV $$");
  const nlohmann::json report = summary(folder, kPacked + "--count 60" + kToolTarget, 1);
  CHECK((report["findings"].size() == 1 && report["findings"][0]["blocks"] == 1));
  CHECK(firstFindingOf(folder, report).source.packed.size() == 2);
  CHECK(shell(folder, "cfgsmith replay o/findings/*" + kToolTarget).status == 1);
  summary(folder, "mv o old; " + kPacked + "--count 60 --baseline old" + kToolTarget, 0);
}

TEST_CASE("The pass that crashes is named however large the module is", "[packs]") {
  const ScratchFolder folder;
  script(folder, "opt", R"(for word; do input=$flag; flag=$output; output=$word; done
    spirv-dis "$input" | grep -q OpSwitch || exec cp "$input" "$output"
    [ "$1" != --print-all ] || for pass in innocent guilty; do
      echo "; IR before pass $pass"; yes OpUnreachable | head -n 20000
    done
    kill -SEGV $$)");
  const nlohmann::json report =
      summary(folder, kPacked + "--count 16 --features none --target spirv-opt:./opt", 1);
  CHECK(firstFindingOf(folder, report).fault.signature == "in the pass guilty");
}

TEST_CASE("A pack's failure outlives a stop while it is being split", "[packs]") {
  const ScratchFolder folder;
  writeTool(folder, R"(has '%test = ' || exit 0
    mkdir first || { touch splitting; sleep 60; }
    kill -SEGV $$)");
  const nlohmann::json report =
      summary(folder,
              kPacked + "--count 16 --jobs 1 --timeout 60s --features none" + kToolTarget +
                  "& until [ -e splitting ]; do sleep 0.05; done; kill $!; wait $!",
              3);
  CHECK(report["untriaged"].size() == 1);
}

TEST_CASE("A hang that needs a pack is not lost to a stop", "[packs]") {
  const ScratchFolder folder;
  writeTool(folder, kMany + R"(many 'OpName.*"test"' 8 || exit 0
    mkdir first || touch waiting; sleep 60)");
  summary(folder,
          kPacked + "--count 8 --jobs 1 --features phi" + kToolTarget +
              "& until [ -e waiting ]; do sleep 0.05; done; kill $!; wait $!",
          3);
}

TEST_CASE("If a known bug strikes every hashed test, tests are traced", "[packs]") {
  const ScratchFolder folder;
  const std::string fuzz = withBugs("wrong-call") + kPacked + kMockTarget;
  summary(folder,
          withBugs("wrong-call") + "cfgsmith fuzz --seed 1 --json --out o --pack 1 " + kMockTarget +
              "--count 10 --features calls",
          1);
  const nlohmann::json report =
      summary(folder, "mv o old; " + fuzz + "--count 200 --baseline old", 0);
  CHECK(report["findings"][0]["count"] < 12);
}

TEST_CASE("A bug that needs a pack is avoided, and hides no other", "[packs]") {
  const ScratchFolder folder;
  const std::string old = kMany + R"(! many 'OpName.*"test"' 5 || kill -SEGV $$; )";
  const std::string fuzz = kPacked + "--count 400 --features none" + kToolTarget;
  writeTool(folder, old);
  CHECK(summary(folder, fuzz, 1)["findings"][0]["count"] < 20);
  writeTool(folder, old + R"(! many 'OpName.*"test"' 3 || ! has OpSwitch || kill -SEGV $$)");
  CHECK(summary(folder, "mv o old; " + fuzz + "--baseline old", 1)["findings"].size() == 2);
}

TEST_CASE("A test's bug does not hide its pack's", "[packs]") {
  const ScratchFolder folder;
  writeTool(folder,
            kMany + "! many 'OpName.*\\\"test\\\"' 3 || exit 1; ! has OpSwitch || kill -SEGV $$");
  const nlohmann::json report = summary(folder, kPacked + "--count 60" + kToolTarget, 1);
  std::set<std::string> kinds;
  for (const nlohmann::json& finding : report["findings"])
    kinds.insert(finding["kind"].get<std::string>());
  CHECK(kinds == std::set<std::string>{"crash", "rejects-valid"});
}

}  // namespace cfgsmith::test
