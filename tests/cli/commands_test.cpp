#include "tests/helpers.hpp"

namespace cfgsmith::test {

TEST_CASE("generate tells a proof from a timeout, and says how many graphs there are", "[cli]") {
  const ScratchFolder folder;
  const CommandResult none = shell(folder, "cfgsmith generate --blocks 4");
  CHECK((none.status == 1 && none.out.empty() && contains(none.err, "No such graph")));
  const CommandResult late =
      shell(folder, "cfgsmith generate --blocks 14 --violate UniqueMergeBlock --time 0.2s");
  CHECK((late.status == 3 && contains(late.err, "Time ran out")));
  const CommandResult all = shell(folder, "cfgsmith generate --blocks 5 --count 100");
  CHECK((all.status == 0 && std::ranges::count(all.out, '\n') == 12 &&
         contains(all.err, "exactly 12")));
}

TEST_CASE("run lists a file's commands, and runs one at any size", "[cli]") {
  const ScratchFolder folder;
  copy(sourcePath("tests/fixtures/sketch.als"), folder.path());
  CHECK(shell(folder, "cfgsmith run sketch.als")
            .out.starts_with("0: run Tidy for exactly 3 Block (line 23)\n"));
  CHECK(shell(folder, "cfgsmith run sketch.als --command Tidy --blocks 2 --all").out ==
        toJson(graphOf("e:a a:")) + "\n");
  CHECK(shell(folder, "cfgsmith run sketch.als --command SomethingReturns").status == 1);
}

TEST_CASE("run says whether an answer is as expected, and which sizes it proved", "[cli]") {
  const ScratchFolder folder;
  copy(sourcePath("tests/fixtures/sketch.als"), folder.path());
  writeFile(folder / "m.als", R"(open sketch
    check SomethingReturns for 3 expect 0
    check OneReturn for 3 expect 0
    run { cfgsmith/Valid && #Block > 2 && all b: Block | #b.~edges = 3 } for 36 Block)");
  const CommandResult met = shell(folder, "cfgsmith run m.als --command 0");
  CHECK((met.status == 1 && contains(met.err, "in line with 'expect 0'")));
  CHECK(contains(shell(folder, "cfgsmith run m.als --command 1").err, "CONTRARY to 'expect 0'"));
  CHECK(shell(folder, "cfgsmith run m.als --command 0 --expect").status == 0);
  CHECK(shell(folder, "cfgsmith run m.als --command 1 --expect").status == 1);
  const CommandResult late = shell(folder, "cfgsmith run m.als --command 2 --expect --time 2s");
  CHECK((late.status == 3 && contains(late.err, "Proved: there is no such graph of 1")));
}

TEST_CASE("check evaluates a user's predicate and a user's rules", "[cli]") {
  const ScratchFolder folder;
  writeFile(folder / "fork", toJson(graphOf("e:a,b a: b:")));
  writeFile(folder / "wide", toJson(graphOf("e:m,m,m,m,m,m,m,m,m,a/Wm a:m m:")));
  const auto fork =
      summary(folder, "cfgsmith check --json fork --where 'some b: Block | #b.branch = 2'", 0);
  CHECK((fork["valid"] == false && fork["holds"] == true && fork["witness"]["b"] == 0));
  CHECK(summary(folder, "cfgsmith check --json wide --where 'some LoopHeader'", 1)["holds"] ==
        false);
  CHECK(
      shell(folder, "cfgsmith check wide --where 'some n: Int | n = #EntryBlock.branch'").status ==
      0);
  CHECK(shell(folder, "cfgsmith check wide --where ''").status == 2);
  CHECK(shell(folder, "cfgsmith check wide --where '#EntryBlock.branch.elems = 2'").status == 0);

  copy(sourcePath("tests/fixtures/sketch.als"), folder.path());
  writeFile(folder / "m.als",
            "open sketch\npred Valid { Plain\n#Block < 9 }\nfact { no a: Block | #a.branch > 9 }");
  CHECK(summary(folder, "cfgsmith check --json --model m.als fork", 0)["valid"] == true);
  CHECK(summary(folder, "cfgsmith check --json --model m.als wide", 1)["broken"] ==
        nlohmann::json::array({"Plain", "the fact on line 4"}));
  CHECK(shell(folder, "cfgsmith check --model sketch.als --where Tidy fork").status == 0);
  CHECK(shell(folder, "cfgsmith check --model sketch.als --command SomethingReturns fork").status ==
        0);
  CHECK(shell(folder, "cfgsmith check --model sketch.als --command OneReturn fork").status == 1);
  CHECK(
      contains(shell(folder, "cfgsmith check --model sketch.als fork").err, "no predicate Valid"));
}

TEST_CASE("trace labels each block with its iterations", "[cli]") {
  const ScratchFolder folder;
  writeFile(folder / "g", toJson(graphOf("e:h h:c/Lm,c c:h,m m:")));
  CHECK(shell(folder, "cfgsmith trace g --path 0,1,2,1,2,3")
            .out.ends_with("0: b0 b1[0] b2[0] b1[1] b2[1] b3\n"));
  CHECK(contains(shell(folder, "cfgsmith trace g --features values --invocation 1 --step").out,
                 " x="));
}

TEST_CASE("check prints one verdict per graph, and skips a bad file by name", "[cli]") {
  const ScratchFolder folder;
  writeFile(folder / "two graphs.jsonl",
            toJson(graphOf("e:")) + "\n" + toJson(graphOf("e:a,b a: b:")));
  const CommandResult both = shell(folder, "cfgsmith check --json - < 'two graphs.jsonl'");
  CHECK(both.status == 1);
  CHECK(both.out ==
        "{\"valid\":true,\"broken\":[],\"unmet\":[\"MoreInteresting\"]}\n"
        "{\"valid\":false,\"broken\":[\"MultipleOutEdges\"],\"unmet\":[\"MoreInteresting\"]}\n");
  const CommandResult mixed = shell(folder, "cfgsmith check missing.spv 'two graphs.jsonl'");
  CHECK(mixed.status == 2);
  CHECK(contains(mixed.err, "missing.spv: cannot read"));
  CHECK(contains(mixed.out, "two graphs.jsonl:2: invalid\n  MultipleOutEdges: block 0 forks"));
}

TEST_CASE("check judges a module by the specification, and says where the model differs", "[cli]") {
  const ScratchFolder folder;
  writeFile(folder / "g.json", toJson(graphOf("e:a/Wm a:b/Wn b:n n:m m:")));
  const CommandResult result =
      shell(folder, "cfgsmith emit g.json --as skeleton --out o && cfgsmith check o");
  CHECK(result.status == 0);
  CHECK(contains(result.out, "valid\n  The Alloy model differs: NobranchBetweenCaseConstructs"));
}

TEST_CASE("emit writes one file per graph in every format", "[cli]") {
  const ScratchFolder folder;
  REQUIRE(shell(folder, "cfgsmith generate --blocks 9 --count 3 > g").status == 0);
  for (const std::string format :
       {"skeleton", "spv", "spvasm", "amber", "dot", "svg", "alloy-xml"}) {
    CHECK(shell(folder, "cfgsmith emit g --out " + format + " --as " + format + " && ls " + format +
                            " | wc -l")
              .out == "3\n");
  }
  CHECK(shell(folder, "cfgsmith corpus import g skeleton spv spvasm amber alloy-xml | wc -l").out ==
        "3\n");
  const CommandResult invalid = shell(
      folder,
      "cfgsmith generate --blocks 5 --violate OutDegree | cfgsmith emit - --as amber --out bad");
  CHECK((invalid.status == 1 && contains(invalid.err, "not valid")));
}

TEST_CASE("Exported tests follow the conventions of the Vulkan CTS", "[cli]") {
  const ScratchFolder folder;
  const CommandResult result = shell(
      folder,
      R"(cfgsmith generate --blocks 9 --count 4 --rules spirv | cfgsmith corpus export - --out cts &&
    grep -cE '^\{"([A-Za-z0-9_-]+)\.amber","\1"(,"[^"]+")+\},$' cts/index.txt && grep -l 'TARGET_ENV spv1.0' cts/*.amber | xargs grep -l 'passes because' | wc -l)");
  CHECK(result.out == "4\n4\n");
}

TEST_CASE("Bad usage and failed writes end with status 2 and a cause", "[cli]") {
  const ScratchFolder folder;
  const std::vector<std::pair<const char*, const char*>> cases{
      {"cfgsmith generate", "--blocks"},
      {"cfgsmith generate --blocks 100001", "from 1 to 100000"},
      {"cfgsmith generate --blocks 8 --time 10", "not a duration"},
      {"cfgsmith generate --blocks 8 --violate OutDegre", "did you mean OutDegree?"},
      {"cfgsmith generate --blocks 8 > /dev/full", "cannot write to standard output"},
      {"touch file; cfgsmith generate --blocks 8 | cfgsmith emit - --as spv --out file/x",
       "cannot create the folder"},
      {"cfgsmith fuzz --out o --target vulcan", "did you mean vulkan?"},
      {"cfgsmith fuzz --out o --target vulcan", "did you mean vulkan?"},
      {"cfgsmith fuzz --out o --shard 3/2", "not I/N"},
      {"touch cut.spv; cfgsmith check cut.spv", "cut.spv: the file is empty"},
      {"mkdir empty; cfgsmith replay empty", "no finding.json"}};
  for (const auto& [command, cause] : cases) {
    const CommandResult result = shell(folder, command);
    INFO(command << "\n" << result.err);
    CHECK((result.status == 2 && contains(result.err, cause)));
  }
  const CommandResult closed =
      shell(folder, "cfgsmith generate --blocks 12 --time 100s | head -1 | wc -l");
  CHECK((closed.out == "1\n" && closed.err.empty()));
}

TEST_CASE("Statistics say whose rules they count by", "[cli]") {
  const ScratchFolder folder;
  const std::string stats =
      "cfgsmith generate --blocks 8 --count 20 --rules spirv | cfgsmith stats -";
  CHECK(contains(shell(folder, stats).out, "valid by the model"));
  CHECK(contains(shell(folder, stats + " --rules spirv").out, "20 valid by the specification"));
}

}  // namespace cfgsmith::test
