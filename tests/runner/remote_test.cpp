// Campaigns through cfgsmith-runner.
#include "harness/oracle/oracle.hpp"
#include "runner/text_lines.hpp"
#include "tests/runner/fake_gpu.hpp"

namespace cfgsmith::test {

namespace {

const std::string kLinkTarget = " --target remote:./link ";

// `link` starts the runner, after this shell code. In that, $n counts the connections from 1.
void writeLink(const ScratchFolder& folder, const std::string& code) {
  script(folder, "link",
         "echo >>connections; n=$(wc -l <connections)\n" + code + "\nexec cfgsmith-runner");
}

// The runner gets only this many lines, and so ends without a word.
std::string droppedAfter(int lines) {
  return fmt::format("{{ sed -u {}q | cfgsmith-runner; exit 255; }}", lines);
}

}  // namespace

TEST_CASE("The runner needs no library of cfgsmith's, and ends with its input", "[runner]") {
  const ScratchFolder folder;
  const std::string needed = shell(folder, "readelf -d $(which cfgsmith-runner)").out;
  CHECK(contains(needed, "libstdc++"));
  for (const char* library : {"vulkan", "fmt", "absl", "z3", "SPIRV"})
    CHECK_FALSE(contains(needed, library));
  CHECK(shell(folder, "cfgsmith-runner </dev/null").status == 0);
  CHECK(shell(folder, "cfgsmith-runner --device x").status == 2);
}

TEST_CASE("A campaign reduces, replays and inherits through a noisy text-mode link", "[runner]") {
  const ScratchFolder folder;
  writeLink(folder, R"(printf 'Welcome'; export CR='s/$/\r/'
exec bash -c 'exec cfgsmith-runner < <(sed -u "$CR") > >(sed -u "$CR")')");
  const std::string crashes = withFakeGpu(folder, "crash chatter");
  const nlohmann::json findings =
      summary(folder, crashes + kPlainNight + kLinkTarget, 1)["findings"];
  const auto crash = std::ranges::find_if(findings, [](const nlohmann::json& finding) {
    return finding["signature"] == "Aborted: fake.c:#: Assertion `cases' failed.";
  });
  REQUIRE(crash != findings.end());
  CHECK(((*crash)["blocks"] <= 3 && (*crash)["count"] == 1));

  const std::string replay = "cfgsmith replay " + (*crash)["dir"].get<std::string>();
  CHECK(shell(folder, crashes + replay + kLinkTarget).status == 1);
  CHECK(shell(folder, withFakeGpu(folder, "") + replay + kLinkTarget).status == 0);
  // A stored command is not to be trusted.
  CHECK(shell(folder, "rm connections; " + replay).status == 125);
  CHECK_FALSE(exists(folder / "connections"));
  const std::string next =
      "mv o last; " + crashes + kPlainNight + "--baseline last" + kRunnerTarget;
  CHECK(findingsIn(summary(folder, next, 0)).contains("crash switch: still failing"));
}

TEST_CASE("Several tests are in flight on one link", "[runner]") {
  const ScratchFolder folder;
  // After the trivial test, four jobs are held until a fifth comes. Each starts with a TimeLimit.
  writeLink(folder, R"sh(if [ $n = 2 ]; then
  jobs=0
  while IFS= read -r line; do
    case $line in *'>BgAAAAQ'*) jobs=$((jobs + 1)) ;; esac
    held="$held$line
"
    case $jobs in 2 | 3 | 4 | 5) ;; *) printf %s "$held"; held= ;; esac
  done | cfgsmith-runner
fi)sh");
  const CommandResult night =
      shell(folder, withFakeGpu(folder, "") + kPlainNight + "--jobs 1" + kLinkTarget);
  CHECK((night.status == 0 && readFile(folder / "connections").size() == 2));
}

TEST_CASE("A dropped link is waited for, and is no finding", "[runner]") {
  const ScratchFolder folder;
  writeLink(folder,
            "[ $n != 2 ] || " + droppedAfter(30) +
                "\n[ $n -lt 3 ] || [ $n -gt 6 ] || { echo 'No route to host' >&2; exit 255; }");
  const CommandResult night =
      shell(folder, withFakeGpu(folder, "") + kPlainNight + "--jobs 1" + kLinkTarget);
  CHECK((night.status == 0 && nlohmann::json::parse(night.out)["runs"] == 40));
  CHECK(contains(night.err, "passed after a dropped link"));
}

TEST_CASE("A link that never comes back, or leads elsewhere, was not tested", "[runner]") {
  for (const std::string& later : {std::string("echo 'No route to host' >&2; exit 255"),
                                   "export VK_ICD_FILENAMES=" + lavapipeManifest()}) {
    const ScratchFolder folder;
    writeLink(folder,
              "[ $n != 2 ] || " + droppedAfter(30) + "\n[ $n -lt 3 ] || { " + later + "; }");
    const nlohmann::json report = summary(
        folder, withFakeGpu(folder, "") + kPlainNight + "--jobs 1 --reconnect 200ms" + kLinkTarget,
        4);
    CHECK(report["findings"].empty());
    CHECK(contains(report["problems"][0]["what"].get<std::string>(),
                   contains(later, "route") ? "No route to host" : "was Fake GPU"));
  }
}

TEST_CASE("Distilling waits for a link only as long as it is told to", "[runner]") {
  const ScratchFolder folder;
  writeLink(folder, "[ $n != 2 ] || " + droppedAfter(30) + "\n[ $n -lt 3 ] || exit 255");
  const CommandResult result = shell(folder, withFakeGpu(folder, "") +
                                                 "cfgsmith generate --blocks 8 --count 60 | "
                                                 "timeout 20 cfgsmith corpus distil - --count 60 "
                                                 "--valid --features none --reconnect 200ms" +
                                                 kLinkTarget);
  CHECK(result.status == 0);
  CHECK(contains(result.err, "Passed over"));
}

TEST_CASE("The tests that were in flight when a link died are run on a resume", "[runner]") {
  const ScratchFolder folder;
  writeLink(folder,
            "[ $n != 2 ] || " + droppedAfter(30) + "\n[ $n -lt 3 ] || [ -e mended ] || exit 255");
  const std::string night =
      withFakeGpu(folder, "") + kPlainNight + "--jobs 1 --reconnect 200ms" + kLinkTarget;
  summary(folder, night, 4);
  const nlohmann::json resumed = summary(folder, "touch mended; " + night, 0);
  CHECK((resumed["graphs"] == 40 && resumed["runs"] == 40));
}

TEST_CASE("A test that never gets through the link is no finding", "[runner]") {
  const ScratchFolder folder;
  writeLink(folder, droppedAfter(40));
  const CommandResult night = shell(
      folder,
      withFakeGpu(folder, "") +
          "cfgsmith fuzz --json --out o --seed 1 --count 1 --blocks 200 --features none --jobs 1" +
          kLinkTarget);
  CHECK((night.status == 4 && nlohmann::json::parse(night.out)["findings"].empty()));
}

TEST_CASE("A link that is still down when the time ends was not tested", "[runner]") {
  const ScratchFolder folder;
  writeLink(folder, "[ $n != 2 ] || " + droppedAfter(30) + "\n[ $n -lt 3 ] || exit 255");
  const nlohmann::json report = summary(
      folder,
      withFakeGpu(folder, "") + kPlainNight + "--jobs 1 --time 1s --timeout 200ms" + kLinkTarget,
      4);
  CHECK(contains(report["problems"][0]["what"].get<std::string>(), "still away"));
}

TEST_CASE("A test that drops the link every time is a fault", "[runner]") {
  const ScratchFolder folder;
  const std::string name = "remote:cd " + folder.path().string() + "; " +
                           withFakeGpu(folder, "vanish") + "exec " +
                           workerSetup().program.string() + "-runner";
  const TargetInfo target = openTargets({name}, workerSetup()).at(0);
  Oracle oracle(workerSetup(), {}, Seconds(30));
  const Case source{Recipe::of(graphOf(kWithSwitch), {}, {}, 1)};
  PreparedCase prepared(source);
  CHECK(oracle.look(target, prepared).summary().starts_with("crash: The link dropped"));
  CHECK_FALSE(target.health->isRetired());
}

TEST_CASE("A hung runner ends itself, with its input open or closed", "[runner]") {
  const ScratchFolder folder;
  const Job job{makeTest(makeProgram(Recipe::of(graphOf(kWithSwitch), {}, {}, 1)))};
  for (const std::uint32_t milliseconds : {300U, 3'600'000U}) {
    std::string input;
    for (const std::string& line :
         LineEncoder(Direction::ToRunner).linesOf(frameOf(TimeLimit{milliseconds}) + frameOf(job)))
      input += line;
    writeFile(folder / "input", input);
    const bool waits = milliseconds == 300;
    const CommandResult result =
        shell(folder,
              fmt::format(
                  "{}rm -f stalled ended; {{ cat input; until [ -e {} ]; do sleep 0.05; done; }} | "
                  "{{ cfgsmith-runner; echo $? >ended; }}",
                  withFakeGpu(folder, "stall"), waits ? "ended" : "stalled"));
    CHECK(readFile(folder / "ended") == (waits ? "124\n" : "0\n"));
    CHECK(contains(result.out, kTimeoutNotice) == waits);
  }
  const nlohmann::json report = summary(folder,
                                        "rm culprit; " + withFakeGpu(folder, "stall") +
                                            kPlainNight + "--timeout 200ms" + kRunnerTarget,
                                        1);
  CHECK(report["findings"].at(0)["kind"] == "hang");
}

TEST_CASE("A command that gives no runner of this version says why", "[runner]") {
  const std::string night = "cfgsmith fuzz --out o --json --count 1 ";
  for (const auto& [command, cause] : std::vector<std::pair<std::string, std::string>>{
           {"no-such-program", "not found"},
           {"echo \"@cfgsmith/99<\"", "version 99"},
           {"cfgsmith-runner --device 9", "device 9"}}) {
    const ScratchFolder folder;
    const nlohmann::json report = summary(folder, night + "--target 'remote:" + command + "'", 4);
    CHECK(contains(report["problems"][0]["what"].get<std::string>(), cause));
  }
  CHECK(shell(ScratchFolder(), night + "--target remote:").status == 2);
}

}  // namespace cfgsmith::test
