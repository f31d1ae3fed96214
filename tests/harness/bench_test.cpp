#include "harness/investigation.hpp"
#include "harness/reducer.hpp"
#include "harness/signature.hpp"
#include "model/traits.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {

namespace {

Case caseOf(const char* notation, const Features& features = {}) {
  return {Recipe::of(graphOf(notation), features, {}, 0), {"-O"}};
}

const char* const kDiamond = "e:a,b/Sm a:m b:m m:";

// The kind of fault, or else the note.
std::string verdictOn(const std::string& target, const Case& source) {
  const std::vector<TargetInfo> targets = openTargets({target, lavapipeTarget()}, workerSetup());
  Bench bench(workerSetup(), targets, Seconds(0.5));
  Prepared prepared(source);
  const Trial trial = bench.confirm(targets[0], prepared);
  return trial.fault ? std::string(nameOf(trial.fault->kind)) : trial.note;
}

}  // namespace

TEST_CASE("A validator is blamed only by the specification", "[harness]") {
  const ScratchFolder folder;
  const std::string accepts = "spirv-val:" + script(folder, "accepts", "exit 0");
  const std::string rejects =
      "spirv-val:" + script(folder, "rejects", "echo 'error: line 3: no'; exit 1");
  CHECK(verdictOn(accepts, caseOf(kDiamond)) == "");
  CHECK(verdictOn(rejects, caseOf(kDiamond)) == "rejects-valid");
  CHECK(verdictOn(rejects, caseOf("e:h h:c,m/Lm,c c:h m: u:c")) == "rejects-valid");
  CHECK(verdictOn(accepts, caseOf("e:a,b a: b:")) == "accepts-invalid");
  for (const char* known :
       {"e:m,a,b/Wm a:p,b p:m b:m m:", "e:m,a,b,a/Wm a:m b:m m:", "e:a/Wm a:b/Wn b:n n:m m:",
        "e: u:v,v,v v:", "e:a a: u:v/Lv,a v:", "e:h h:i/Lm,h i:i,n/Ln,i n:m m:h"}) {
    CHECK(verdictOn(accepts, caseOf(known)).starts_with("known difference"));
  }
  CHECK(verdictOn(rejects, caseOf("e:m,a,b/Wm a:x,n/Sn x:b n:m b:m m:"))
            .starts_with("known difference"));
}

TEST_CASE("Crashes and hangs are findings, and only valid tests reach a target", "[harness]") {
  CHECK(verdictOn("command:kill -SEGV $$ # {}", caseOf(kDiamond)) == "crash");
  CHECK(verdictOn("command:sleep 60 # {}", caseOf(kDiamond)) == "hang");
  CHECK(verdictOn("command:test -s {}", caseOf(kDiamond)) == "");
  CHECK(verdictOn("command:! grep -q EXPECT {amber}", caseOf(kDiamond)) == "wrong-result");
  CHECK(verdictOn("command:exit 77 # {}", caseOf(kDiamond)).starts_with("skipped"));
  CHECK(verdictOn("command:false {}", caseOf("e:m,a,b/Wm a:p,b p:m b:m m:")) ==
        "skipped: not clearly valid");
  CHECK(contains(errorFrom([] { verdictOn("command:no-such-program {}", caseOf(kDiamond)); }),
                 "not found"));
}

TEST_CASE("A tool's output is validated and executed", "[harness]") {
  const auto editing = [](const std::string& change) {
    return verdictOn(
        "command:spirv-dis {} | sed '" + change + "' | spirv-as --target-env spv1.0 -o {out} -",
        caseOf(kDiamond));
  };
  CHECK(editing("") == "");
  CHECK(editing("s/%b1 %b2/%b2 %b1/") == "wrong-result");
  CHECK(editing("/OpSelectionMerge/d") == "invalid-output");
  CHECK(verdictOn("spirv-opt", caseOf(kDiamond)) == "");
  CHECK(verdictOn("spirv-cross", caseOf(kDiamond)) == "");
}

TEST_CASE("A failure that does not recur is marked flaky", "[harness]") {
  const ScratchFolder folder;
  const TargetInfo target = openTargets(
      {"command:" + script(folder, "once", R"(mkdir "$0.ran" && kill -SEGV $$; true)") + " {}"},
      workerSetup())[0];
  Bench bench(workerSetup(), {}, Seconds(5));
  const Case source = caseOf(kDiamond);
  Prepared prepared(source);
  const Trial first = bench.examine(target, prepared);
  REQUIRE(first.fault);
  CHECK(investigate(bench, target, source, first, {}).finding.value().flaky);
}

TEST_CASE("Reduction keeps the fault and drops the rest", "[harness]") {
  Random random(20);
  const auto hasLoopInSwitch = [](const Recipe& recipe) {
    return Marks::named({"loop-in-switch", "phi"})->within(Marks::of(recipe, {}));
  };
  for (int reduced = 0; reduced < 20;) {
    const Case large{
        Recipe::of(clearlyValidGraph(60, random), Features::draw(random, false), {5}, 0),
        {"--ccp", "--merge-blocks", "--ssa-rewrite"}};
    if (!hasLoopInSwitch(large.recipe)) continue;
    Reduction reduction{[&](const Case& c) {
                          return hasLoopInSwitch(c.recipe) &&
                                 std::ranges::count(c.passes, "--merge-blocks") > 0;
                        },
                        [](const Graph& graph) { return clearlyValid(graph); }, true, 900};
    const Case small = reduce(large, reduction);
    INFO(describe(small.recipe));
    CHECK(small.recipe.subject().size() <= 6);
    CHECK(small.recipe.features == Features{Feature::Phi});
    CHECK(small.recipe.choices.size() <= 1);
    CHECK(small.passes == std::vector<std::string>{"--merge-blocks"});
    ++reduced;
  }
}

TEST_CASE("Signatures leave out what varies", "[harness]") {
  CHECK(messageSignature("error: line 12: block '7[%b7]' exits '9[%9]'\n  %7 = OpLabel") ==
        "block # exits #");
  CHECK(crashOutcome(6, "x: /src/cfg.cpp:81: Assertion `a' failed.\n").signature ==
        "Aborted: x: cfg.cpp:#: Assertion `a' failed.");
  CHECK(crashOutcome(11, "/lib/libc.so.6(+0x3c050)[0x7f01]\n/lib/libdrv.so(+0x12)[0x7f02]\n")
            .signature == "Segmentation fault: libdrv.so+0x12");
  CHECK(crashOutcome(11, "").signature == "");
}

}  // namespace cfgsmith::test
