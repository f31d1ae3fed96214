// Many jobs and many targets do not get in each other's way.
#include "corpus/finding.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {

TEST_CASE("A seed and a count give the same reduced tests with any jobs", "[jobs]") {
  const auto outcomeWith = [](const std::string& options) {
    const ScratchFolder folder;
    const nlohmann::json report =
        summary(folder,
                withBugs("wrong-switch,wrong-selection") +
                    "cfgsmith fuzz --seed 4 --count 160 --json --out o " + options + kMockTarget,
                1);
    std::string outcome = report["runs"].dump();
    for (const nlohmann::json& finding : report["findings"]) {
      outcome += finding["dir"].dump() + finding["count"].dump() +
                 readFile(folder / finding["dir"].get<std::string>() / "test.spvasm");
    }
    return outcome;
  };
  CHECK(outcomeWith("--jobs 1") == outcomeWith("--jobs 13"));
  CHECK(outcomeWith("--jobs 1 --pack 6") == outcomeWith("--jobs 5 --pack 6"));
}

TEST_CASE("The search goes on while a failure is being reduced", "[jobs]") {
  const ScratchFolder folder;
  // The second run of the failing module is its confirmation, which waits for 200 other tests.
  writeTool(folder, R"sh(echo >>runs; has OpSwitch || exit 0
    if ! mkdir "seen-$(cksum <"$1" | tr -d ' ')" && mkdir waiting; then
      goal=$(($(wc -l <runs) + 200))
      until [ $(wc -l <runs) -ge $goal ]; do sleep 0.05; done
      touch overtaken
    fi
    kill -SEGV $$)sh");
  summary(folder,
          "cfgsmith fuzz --seed 1 --json --out o --jobs 3 --timeout 20s --features none" +
              kToolTarget + "& for wait in $(seq 1200); do [ -e overtaken ] || sleep 0.05; done; " +
              "kill $!; wait $!",
          1);
  CHECK(exists(folder / "overtaken"));
}

TEST_CASE("One target's bug is avoided on that target alone", "[jobs]") {
  const ScratchFolder folder;
  writeTool(folder, R"(has OpSwitch || exit 0; echo >>$2; [ $2 = sound ] || kill -SEGV $$)");
  const std::string fuzz =
      "cfgsmith fuzz --seed 1 --json --features none --target 'command:exec ./tool {} buggy' "
      "--target 'command:exec ./tool {} sound' ";
  summary(folder, fuzz + "--out old --count 20", 1);
  summary(folder, "rm buggy sound; " + fuzz + "--out new --count 200 --baseline old", 0);
  CHECK(file_size(folder / "buggy") < 15);
  CHECK(file_size(folder / "sound") > 40);
}

}  // namespace cfgsmith::test
