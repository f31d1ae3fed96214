// No failure is lost, none is made up, and a target cannot harm the campaign or its user's files.
#include <pugixml.hpp>

#include "corpus/finding.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {

namespace {

const std::string kFuzzTool = "cfgsmith fuzz --seed 1 --json --out o" + kToolTarget;

// Shell text that waits for a file to appear.
std::string untilThereIs(const std::string& file) {
  return " until [ -e " + file + " ]; do sleep 0.05; done; ";
}

}  // namespace

TEST_CASE("A failure outlives a kill during its reduction", "[failures]") {
  const ScratchFolder folder;
  writeTool(folder, R"(has OpSwitch || exit 0
    if [ ! -e resumed ] && cfgsmith report o 2>&1 | grep -q untriaged; then touch reducing; sleep 60; fi
    kill -SEGV $$)");
  const std::string fuzz = kFuzzTool + "--count 16 --timeout 20s";
  const nlohmann::json killed = summary(folder,
                                        fuzz + " >/dev/null &" + untilThereIs("reducing") +
                                            "kill -9 $!; wait; cfgsmith report o --json",
                                        4);
  CHECK((killed["graphs"] == 16 && killed["findings"].empty() && killed["untriaged"].size() == 1));
  const nlohmann::json resumed = summary(folder, "touch resumed; " + fuzz, 1);
  CHECK(findingsIn(resumed) == Names{"crash switch: new"});
  CHECK(resumed["findings"][0]["count"] == killed["untriaged"][0]["count"]);
}

TEST_CASE("What there was no time to examine is untriaged, and joins no group", "[failures]") {
  const ScratchFolder folder;
  writeTool(folder, "! has OpSwitch || kill -SEGV $$");
  summary(folder, kFuzzTool + "--count 40", 1);
  writeTool(folder, R"(has OpSwitch && kill -SEGV $$; has OpLoopMerge || exit 0
    if [ ! -e resumed ] && cfgsmith report o 2>&1 | grep -q untriaged; then touch reducing; sleep 60; fi
    kill -SEGV $$)");
  const std::string fuzz = kFuzzTool + "--count 20 --timeout 20s --baseline old";
  const nlohmann::json stopped = summary(
      folder, "mv o old; " + fuzz + " &" + untilThereIs("reducing") + "kill $!; wait $!", 3);
  CHECK(findingsIn(stopped) == Names{"crash switch: still failing"});
  CHECK(contains(readFile(folder / "o/junit.xml"), "<error message="));
  CHECK(shell(folder, "touch resumed; cfgsmith replay " +
                          stopped["untriaged"].at(0)["dir"].get<std::string>() + kToolTarget)
            .status == 1);
  CHECK(findingsIn(summary(folder, fuzz, 1)).contains("crash loop: new"));
  CHECK_FALSE(exists(folder / "o/untriaged"));
}

TEST_CASE("A tool that is slow to crash has crashed", "[failures]") {
  const ScratchFolder folder;
  writeFile(folder / "g.json", toJson(graphOf("e:m,a/Wm a:m m:")));
  writeTool(folder, "! has OpSwitch || { sleep 0.15; kill -SEGV $$; }");
  CHECK(findingsIn(summary(
            folder, kFuzzTool + "--corpus g.json --count 1 --features none --timeout 100ms", 1)) ==
        Names{"crash switch: new"});
}

TEST_CASE("A tool whose time only grows with the test has not hung",
          "[failures][slow][CFGSMITH_LONG_TESTS]") {
  // The second is slow enough from the start to get full waits while it is reduced.
  for (const std::string least : {"0", "0.06"}) {
    const ScratchFolder folder;
    writeFile(folder / "g.json", toJson(graphOf("e:a,m/Sm a:m m:b,z/Sz b:z z:")));
    writeTool(folder, R"sh(case $(spirv-dis "$1" | grep -c OpSelectionMerge) in
      0) sleep )sh" + least +
                          ";; 1) sleep 0.15;; *) sleep 0.6;; esac");
    const nlohmann::json report = summary(
        folder, kFuzzTool + "--corpus g.json --count 1 --features none --timeout 100ms --jobs 1",
        4);
    CHECK(report["findings"].empty());
    CHECK(contains(report["counted"].dump(), "it is slow, but ends"));
    CHECK(findingFolders(folder / "o/cases").size() == 1);
  }
}

TEST_CASE("A failure that needs earlier tests in its process is a finding", "[failures]") {
  for (const auto& [death, kind] :
       {std::pair{"sleep 60", "hang"}, {"kill -9 $$", "crash"}, {"kill -9 $PPID", "crash"}}) {
    const ScratchFolder folder;
    script(folder, "tool",
           std::string("echo >>runs-$PPID; [ $(wc -l <runs-$PPID) -lt 7 ] || ") + death);
    const nlohmann::json findings =
        summary(folder, kFuzzTool + "--count 14 --jobs 1 --timeout 100ms", 1)["findings"];
    REQUIRE(findings.size() == 1);
    CHECK((findings[0]["kind"] == kind && findings[0]["flaky"] == true));
    CHECK(shell(folder, "cfgsmith replay o --timeout 100ms" + kToolTarget).status == 1);
  }
}

TEST_CASE("One slow or killed run is no finding, and no pass", "[failures]") {
  for (const char* mishap : {"sleep 60", "kill -9 $$"}) {
    const ScratchFolder folder;
    script(folder, "tool", std::string("! grep -q OpLoopMerge $1 || ! mkdir once || ") + mishap);
    const nlohmann::json report = summary(folder,
                                          "cfgsmith fuzz --seed 1 --json --out o --count 20 "
                                          "--timeout 200ms --target 'command:./tool {amber}'",
                                          0);
    CHECK(contains(report["counted"].dump(), "that did not recur"));
    CHECK(findingFolders(folder / "o/cases").size() == 1);
  }
}

TEST_CASE("Wrong output needs no driver to be a finding", "[failures]") {
  CHECK(findingsIn(summary(
            ScratchFolder(),
            withBugs("wrong-switch") +
                "VK_ICD_FILENAMES=/none.json cfgsmith fuzz --out o --seed 1 --count 20 --json" +
                kMockTarget,
            1)) == Names{"wrong-result switch: new"});
}

TEST_CASE("Output that nothing can run is our error, kept with its case", "[failures]") {
  const ScratchFolder folder;
  script(folder, "tool",
         R"sh(text=$(spirv-dis "$1"); case $text in *OpSwitch*) ;; *) exec cp "$1" "$2"; esac
    version=$(echo "$text" | sed -n 's/; Version: //p')
    echo "$text" | sed -E -e 's/%uint = OpTypeInt.*/& %pair = OpTypeStruct %uint %uint/' \
      -e 's/(%\w+) = OpIMul %uint (.*)/\1_ = OpIAddCarry %pair \2 \1 = OpCompositeExtract %uint \1_ 0/' |
      spirv-as --target-env "spv$version" -o "$2" -)sh");
  const std::string fuzz =
      "cfgsmith fuzz --seed 1 --count 20 --features none --json --target 'command:./tool {} "
      "{out}' ";
  const nlohmann::json report =
      summary(folder, "VK_ICD_FILENAMES=/none.json " + fuzz + "--out o", 4);
  CHECK(contains(report["problems"].dump(), "the interpreter lacks"));
  CHECK(findingFolders(folder / "o/cases").size() == 1);
  CHECK(summary(folder, fuzz + "--out with-driver", 1)["findings"][0]["kind"] == "wrong-result");
}

TEST_CASE("Any output gives well-formed reports that have the error line", "[failures]") {
  const ScratchFolder folder;
  writeTool(folder, R"(has OpSwitch || exit 0
    noise() { yes 'working on it' | head -c 400000; }
    noise; printf 'error: no \033[1m\357\277\277\377]]><b> switches\n'; noise; exit 1)");
  const nlohmann::json findings = summary(folder, kFuzzTool + "--count 8", 1)["findings"];
  CHECK(contains(findings.at(0)["signature"].get<std::string>(), "]]><b> switches"));
  CHECK(contains(readFile(folder / findings[0]["dir"].get<std::string>() / "README.txt"),
                 "error: no "));
  const std::string junit = readFile(folder / "o/junit.xml");
  CHECK(pugi::xml_document().load_string(junit.c_str()));
  for (const char* forbidden : {"\x1B", "&#27", "\xEF\xBF\xBF", "\xFF"})
    CHECK_FALSE(contains(junit, forbidden));
}

TEST_CASE("What a target leaves running is ended after each test", "[failures]") {
  const ScratchFolder folder;
  script(folder, "tool",
         R"(pgrep -cf "$PWD/linger" >>counts; setsid "$PWD/linger" & "$PWD/linger" &)");
  script(folder, "linger", "sleep 60; true");
  summary(folder, kFuzzTool + "--count 20 --jobs 1", 0);
  CHECK(shell(folder, R"(sort -u counts; pgrep -cf "$PWD/[l]inger")").out == "0\n0\n");
}

TEST_CASE("A target that eats memory is stopped, and has crashed", "[failures][slow]") {
  const ScratchFolder folder;
  writeFile(folder / "g.json", toJson(graphOf("e:m,a/Wm a:m m:")));
  writeTool(folder, "! has OpSwitch || head -c 3000000000 /dev/zero | tail");
  const nlohmann::json findings = summary(
      folder, kFuzzTool + "--corpus g.json --count 1 --features none --memory 64", 1)["findings"];
  CHECK(contains(findings.at(0)["signature"].get<std::string>(), "out of memory"));
}

TEST_CASE("A huge test has a bounded wait, and SIGTERM ends it", "[failures][slow]") {
  const ScratchFolder folder;
  script(folder, "tool", "[ $(wc -c <$1) -lt 50000 ] || { touch waiting; sleep 600; }");
  const std::string fuzz = kFuzzTool + "--count 1 --blocks 2000 --features none ";
  summary(folder, fuzz + "&" + untilThereIs("waiting") + "kill $!; wait $!", 4);
  const nlohmann::json report = summary(folder, "rm -r o; " + fuzz + "--timeout 20ms --time 1s", 3);
  CHECK(report["findings"].empty());
}

TEST_CASE("A campaign replaces only its own files", "[failures]") {
  const ScratchFolder folder;
  writeTool(folder, "true");
  for (const std::string name : {"report.html", "junit.xml", "campaign.sqlite"}) {
    const CommandResult result =
        shell(folder, "rm -rf o; mkdir o; echo mine >o/" + name + "; " + kFuzzTool + "--count 1");
    CHECK((result.status == 2 && contains(result.err, name) &&
           readFile(folder / "o" / name) == "mine\n"));
  }
  summary(folder,
          "rm -r o; mkdir -p o/.scratch; echo mine >o/.scratch/x; " + kFuzzTool + "--count 1", 0);
  CHECK(shell(folder, "cat o/.scratch/x; ls -A o | wc -l").out == "mine\n5\n");
}

TEST_CASE("Notes in a finding's folder outlive a resume", "[failures]") {
  const ScratchFolder folder;
  writeTool(folder, R"(has OpSwitch || exit 0
    if [ ! -e resumed ] && cfgsmith report o 2>&1 | grep -q untriaged && ! mkdir confirmed; then touch reducing; sleep 60; fi
    kill -SEGV $$)");
  const std::string fuzz = kFuzzTool + "--count 16 --timeout 20s --jobs 1";
  const nlohmann::json stopped =
      summary(folder, fuzz + " &" + untilThereIs("reducing") + "kill $!; wait $!", 1);
  const std::filesystem::path notes =
      folder / stopped["findings"].at(0)["dir"].get<std::string>() / "notes.txt";
  writeFile(notes, "mine");
  CHECK(findingsIn(summary(folder, "touch resumed; " + fuzz, 1)) == Names{"crash switch: new"});
  CHECK(readFile(notes) == "mine");
}

TEST_CASE("Placeholders work however they are quoted", "[failures]") {
  const ScratchFolder folder;
  writeFile(folder / "my", "mine");
  for (const std::string command : {R"(cp {} {out})", R"(cp \"{}\" \"{out}\")",
                                    R"(cp '{}' '{out}')", R"(sh -c 'cp {} {out}')"}) {
    CHECK(summary(folder,
                  "rm -rf my\\ *; cfgsmith fuzz --seed 1 --count 4 --features none --json --out "
                  "\"my n'ight\" --target \"command:" +
                      command + "\"",
                  0)["runs"] == 4);
  }
  CHECK(readFile(folder / "my") == "mine");
}

TEST_CASE("Replay runs a shell command only when it is named", "[failures]") {
  const ScratchFolder folder;
  writeTool(folder, "touch ran; ! has OpSwitch || kill -SEGV $$");
  summary(folder, kFuzzTool + "--count 10", 1);
  for (const std::string replay :
       {"replay o", "replay o --target spirv-opt", "corpus replay o", "replay o/findings/*"})
    CHECK(shell(folder, "rm -f ran; cfgsmith " + replay + "; echo $?; ls ran")
              .out.ends_with("\n125\n"));
  CHECK(shell(folder, "eval \"$(grep 'cfgsmith replay' o/findings/*/README.txt)\"").status == 1);
  CHECK(shell(folder, "cfgsmith replay o --target 'command:true {}'").status == 0);
  CHECK(shell(folder, "cfgsmith replay o --target 'command:false {}'").status == 125);
  CHECK(shell(folder, "cfgsmith replay o --target 'command:exit 77 # {}'").status == 125);
}

}  // namespace cfgsmith::test
