#include <absl/strings/str_replace.h>

#include "emit/skeleton.hpp"
#include "harness/oracle/output_verdict.hpp"
#include "harness/triage/investigation.hpp"

#include "harness/targets/signature.hpp"

#include "tests/helpers.hpp"

namespace cfgsmith::test {

namespace {

Case caseOf(const char* notation, const Features& features = {}) {
  return {Recipe::of(graphOf(notation), features, {}, 0), {"-O"}};
}

const char* const kDiamond = "e:a,b/Sm a:m b:m m:";

// The kind of fault, or else the summary.
std::string verdictOn(const std::string& target, const Case& source) {
  const std::vector<TargetInfo> targets = openTargets({target, lavapipeTarget()}, workerSetup());
  Oracle oracle(workerSetup(), targets, Seconds(0.5));
  PreparedCase prepared(source);
  const Verdict verdict = oracle.confirm(targets[0], prepared);
  return verdict.fault() != nullptr ? std::string(nameOf(verdict.fault()->kind))
                                    : verdict.summary();
}

Test testOf(const Case& source) { return makeTest(makeProgram(source.recipe)); }

Words edited(const Words& module, const std::vector<std::pair<std::string, std::string>>& changes) {
  return assemble(absl::StrReplaceAll(disassemble(module), changes), {});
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

TEST_CASE("One wrong declaration has one signature, whatever else it breaks", "[harness]") {
  const ScratchFolder folder;
  const TargetInfo target =
      openTargets({"spirv-val:" + script(folder, "accepts", "exit 0")}, workerSetup())[0];
  Oracle oracle(workerSetup(), {}, Seconds(5));
  for (const char* notation : {"e:h h:m/Lm,e m: u:h", "e:h h:h,m/Lm,e m:"}) {
    const Case source = caseOf(notation);
    PreparedCase prepared(source);
    CHECK(oracle.look(target, prepared).fault()->signature ==
          "LoopHeaderStructurallyDominatesContinueTarget");
  }
}

TEST_CASE("Crashes and hangs are findings, and only valid tests reach a target", "[harness]") {
  CHECK(verdictOn("command:kill -SEGV $$ # {}", caseOf(kDiamond)) == "crash");
  CHECK(verdictOn("command:sleep 60 # {}", caseOf(kDiamond)) == "hang");
  CHECK(verdictOn("command:test -s {}", caseOf(kDiamond)) == "only compiled");
  CHECK(verdictOn("command:! grep -q EXPECT {amber}", caseOf(kDiamond)) == "wrong-result");
  CHECK(verdictOn("command:exit 77 # {}", caseOf(kDiamond)).starts_with("skipped"));
  CHECK(verdictOn("command:false {}", caseOf("e:m,a,b/Wm a:p,b p:m b:m m:")) ==
        "skipped: not clearly valid");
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

TEST_CASE("A translator is not blamed for what it never claimed to do", "[harness]") {
  const ScratchFolder folder;
  const auto saying = [&](const std::string& family, const std::string& body,
                          SpirvVersion version = {}) {
    return verdictOn(family + ":" + script(folder, family, body),
                     {Recipe::of(graphOf(kDiamond), {}, version, 0)});
  };
  CHECK(saying("naga", R"([ $# = 2 ] && cp "$1" "$2")").starts_with("not checked as GLSL"));
  CHECK(saying("naga", R"(case $1 in *.wgsl) exit 1;; esac; cp "$1" "$2")") == "invalid-output");
  CHECK(saying("naga", "echo 'unsupported extension X'; exit 1") ==
        "skipped: unsupported extension X");
  CHECK(saying("naga", "echo 'internal compiler error: unsupported phi'; exit 1") ==
        "rejects-valid");
  CHECK(saying("naga", "echo 'Function [0] is invalid'; exit 1") == "rejects-valid");
  CHECK(saying("naga", "echo 'thread main panicked at a.rs:1:2:'; exit 101") == "crash");
  CHECK(saying("tint", R"(cp "$1" "$5")", {3}) == "");
  CHECK(saying("tint", R"([ "$6 $7" != '--entry-point main' ] || cp "$1" "$5")") == "");
  CHECK(saying("tint", "echo 'switch fallthrough not supported by the reader'; kill -ILL $$") ==
        "skipped: beyond WGSL");
  CHECK(saying("tint", "exit 1", {4}) == "skipped: SPIR-V version");
  CHECK(saying("tint", "echo 'error: loop does not exit'; exit 1") == "skipped: beyond WGSL");
  CHECK(saying("tint", "echo 'error: fallthrough not supported'; exit 1").starts_with("skipped"));
  for (const std::string rule : {"shift left operation results in sign change",
                                 "TINT_ASSERT(group) group operand Reduce required for Max"})
    CHECK(saying("tint", "echo '" + rule + "'; kill -ILL $$") == "skipped: beyond WGSL");
  CHECK(
      saying(
          "naga",
          R"(printf 'Function is invalid: \n\tSubgroup operation is invalid\n\tUnknown operation\n'; exit 1)") ==
      "skipped: beyond WGSL");
  CHECK(verdictOn("tint:" + script(folder, "tint", "exit 1"),
                  caseOf(kDiamond, {Feature::Vertex})) == "skipped: vertex");
  CHECK(saying("tint", "echo 'not implemented'; kill -ILL $$") == "crash");
  CHECK(verdictOn("command:echo 'Not yet supported'; false {}", caseOf(kDiamond))
            .starts_with("skipped"));

  Case specialised = caseOf(kDiamond, {Feature::SpecConstants});
  while (makeProgram(specialised.recipe).specialization.empty()) ++specialised.recipe.seed;
  CHECK(verdictOn("command:spirv-opt --freeze-spec-const {} -o {out}", specialised) ==
        "skipped: it fixed the specialisation constants");
  CHECK(verdictOn("command:cp {} {out}", specialised) == "");
}

TEST_CASE("Tint is spared a fall-through that it would overlook", "[harness]") {
  const ScratchFolder folder;
  const std::string tint = "tint:" + script(folder, "tint", "kill -ILL $$");
  CHECK(verdictOn(tint, caseOf("e:a,b/Wm a:b b:m m:")) == "skipped: beyond WGSL");
  CHECK(verdictOn(tint, caseOf("e:a,b/Wm a:m b:m m:")) == "crash");
}

TEST_CASE("naga is asked for the SPIR-V version that subgroups need", "[harness]") {
  const ScratchFolder folder;
  Case cooperative = caseOf(kDiamond, {Feature::SubgroupOperations});
  while (!makeProgram(cooperative.recipe).uses.has(Feature::SubgroupOperations))
    ++cooperative.recipe.seed;
  const auto verdictOfNaga = [&](const std::string& body) {
    return verdictOn("naga:" + script(folder, "naga", body), cooperative);
  };
  CHECK(verdictOfNaga(R"(case "$2 $3 $4" in *.spv' --spirv-version 1.3' | *.wgsl'  ') ;;
    *) exit 1;; esac; cp "$1" "$2")")
            .starts_with("not checked as GLSL"));
  CHECK(verdictOfNaga(R"(echo "Unrecognized argument: $3"; exit 1)") ==
        "skipped: subgroup-operations");
}

TEST_CASE("The optimiser's own assertions tell a pass's crashes apart", "[harness]") {
  const ScratchFolder folder;
  const auto signatureAfter = [&](const std::string& complaint) {
    writeFile(folder / "said", "; IR before pass ccp\n" + complaint + "\n");
    const std::string opt =
        script(folder, "opt", R"sh(cat "$(dirname "$0")/said"; kill -ABRT $$)sh");
    return Worker("spirv-opt:" + opt, workerSetup())
        .run({makeTest(makeProgram(caseOf(kDiamond).recipe))}, Seconds(30))
        .signature;
  };
  CHECK(signatureAfter("opt: /src/fold.cpp:12: void F(int): Assertion `a && b' failed.") ==
        "in the pass ccp: Assertion `a && b' failed");
  CHECK(signatureAfter("opt: malloc.c:2617: sysmalloc: Assertion `old_top' failed.") ==
        "in the pass ccp");
}

TEST_CASE("Tint's complaints about one mistake have one signature", "[harness]") {
  const ScratchFolder folder;
  std::set<std::string> signatures;
  for (const std::string complaint :
       {"exit_if: provides 0 values but 'if' expects 1 value",
        "continue: provides 1 value but 'loop' block $B5 expects 4 values"}) {
    writeFile(folder / "said", "v.cc:7 internal compiler error: \n:5:9 error: " + complaint);
    const std::string tint =
        script(folder, "tint", R"sh(cat "$(dirname "$0")/said"; kill -ILL $$)sh");
    signatures.insert(Worker("tint:" + tint, workerSetup())
                          .run({makeTest(makeProgram(caseOf(kDiamond).recipe))}, Seconds(30))
                          .signature);
  }
  CHECK(signatures == Names{"Illegal instruction: v.cc:# internal compiler error: provides # "
                            "values but expects # values"});
}

TEST_CASE("A validator's library judges as its program does",
          "[harness][CFGSMITH_NEW_SPIRV_LIBRARY][CFGSMITH_NEW_SPIRV_VAL]") {
  const ScratchFolder folder;
  writeFile(folder / "text.so", "no library");
  CHECK(contains(openTargets({"spirv-val:" + (folder / "text.so").string()}, workerSetup())[0]
                     .health->reason(),
                 "text.so"));
  const auto program = optionalSetting("CFGSMITH_NEW_SPIRV_VAL");
  const auto library = optionalSetting("CFGSMITH_NEW_SPIRV_LIBRARY");
  REQUIRE((program && library));
  Worker started("spirv-val:" + *program, workerSetup());
  Worker loaded("spirv-val:" + *library, workerSetup());
  Random random(24);
  std::set<Outcome::Status> verdicts;
  for (unsigned round = 0; round < 100; ++round) {
    const Job job{{skeleton(
        round % 2 == 0 ? nearlyValidGraph(8, random) : clearlyValidGraph(8, random), {round % 7})}};
    const Outcome::Status verdict = loaded.run(job, Seconds(30)).status;
    REQUIRE(verdict == started.run(job, Seconds(30)).status);
    verdicts.insert(verdict);
  }
  CHECK(verdicts == std::set{Outcome::Status::Done, Outcome::Status::Rejected});
}

TEST_CASE("A failure that does not recur is marked flaky", "[harness]") {
  const ScratchFolder folder;
  const TargetInfo target = openTargets(
      {"command:" + script(folder, "once", R"(mkdir "$0.ran" && kill -SEGV $$; true)") + " {}"},
      workerSetup())[0];
  Oracle oracle(workerSetup(), {}, Seconds(5));
  const Case source = caseOf(kDiamond);
  PreparedCase prepared(source);
  const Verdict first = oracle.look(target, prepared);
  REQUIRE(first.fault() != nullptr);
  Resolution resolution =
      investigate(oracle, target, {prepared.findingOn(target, *first.fault())}, {}, false, {});
  CHECK(std::get<Resolution::Found>(resolution.result).finding.flaky);
}

TEST_CASE("A tool's wrong output is never a pass, whatever the drivers say", "[harness]") {
  const Test test = testOf(caseOf(kDiamond));
  const auto judged = [&](const Words& output, const std::vector<Verdict>& opinions) {
    return verdictOnOutput(test, output, true, [&](const Test&) { return opinions; }).summary();
  };
  const Verdict objection = Fault{FaultKind::WrongResult, "", true, "on the driver"};
  const Verdict useless = Skip{"it fails the original"};
  const Words swapped = edited(test.module, {{"%b1 %b2", "%b2 %b1"}});
  for (const std::vector<Verdict>& opinions :
       {std::vector<Verdict>(), {useless}, {objection, Pass()}})
    CHECK(judged(swapped, opinions).starts_with("wrong-result"));
  CHECK(judged(swapped, {Pass()}) == "error: the interpreter and a driver disagree on the output");

  // A driver may well take an undefined value for 0.
  const Words undefined =
      edited(test.module, {{"%uint_1 = OpConstant %uint 1", "%uint_1 = OpUndef %uint"}});
  CHECK(judged(undefined, {Pass()}).starts_with("wrong-result"));

  const Words beyondUs = edited(test.module, {{"OpIMul", "OpAbsUSubINTEL"}});
  CHECK(judged(beyondUs, {Pass(), objection}) == "");
  CHECK(judged(beyondUs, {useless, objection}).starts_with("wrong-result"));
  CHECK(judged(beyondUs, {useless}).starts_with("inconclusive: the interpreter lacks"));
  CHECK(judged(beyondUs, {}).starts_with("error: the interpreter lacks"));
}

TEST_CASE("A test that does not give its own expected result is our error", "[harness]") {
  const TargetInfo target = openTargets({lavapipeTarget()}, workerSetup())[0];
  const Case source = caseOf(kDiamond);
  Finding finding = PreparedCase(source).findingOn(target, {});
  ++finding.job.test.expected[0];
  PreparedCase prepared(finding);
  CHECK(Oracle(workerSetup(), {}, Seconds(5)).confirm(target, prepared).summary() ==
        "error: the module does not give its own expected result");
}

TEST_CASE("A validator that dies has not rejected", "[harness]") {
  const ScratchFolder folder;
  const auto ending = [&](const std::string& body) {
    return verdictOn("spirv-val:" + script(folder, "val", body), caseOf("e:a,b a: b:"));
  };
  CHECK(ending("echo 'error: line 1: no'; exit 1") == "");
  CHECK(
      ending("echo '==7==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x60'; exit 1") ==
      "crash");
  CHECK(ending("echo 'cfg.cpp:7:3: runtime error: signed integer overflow'; exit 1") == "crash");
  CHECK(ending("exit 23") == "crash");
}

TEST_CASE("Amber's troubles are not the driver's", "[harness]") {
  const ScratchFolder folder;
  const auto saying = [&](const std::string& body, SpirvVersion version = {}) {
    const std::string amber = script(
        folder, "amber",
        R"([ "$2" != -V ] || exec printf '  apiVersion: 1.1.7\n  deviceName: Board\n'; )" + body);
    return verdictOn("amber:" + amber, {Recipe::of(graphOf(kDiamond), {}, version, 0)});
  };
  CHECK(saying("true", {3}) == "");
  CHECK(saying("true", {4}) == "skipped: SPIR-V version");
  for (const std::string excuse :
       {"Unable to find Vulkan device supporting:", "t.amber: Invalid shader: x",
        "Vulkan::Calling vkWaitForFences Fail (OUT_OF_DEVICE_MEMORY)"}) {
    CHECK(saying("echo '" + excuse + "'; exit 1").starts_with("skipped"));
    CHECK(verdictOn("command:echo '" + excuse + "'; false {amber}", caseOf(kDiamond))
              .starts_with("skipped"));
  }
  CHECK(saying("echo 'Vulkan::Calling vkWaitForFences Timeout'; kill -SEGV $$") == "hang");
  CHECK(saying("echo 'Vulkan::Calling vkCreateComputePipelines Fail'; exit 1") == "rejects-valid");
  CHECK(saying("echo 't.amber: Line 9: Verifier failed: 0 == 7'; exit 1") == "wrong-result");
  CHECK(saying("echo 'Line 9: Verifier failed: 0 == 7'; echo 'Summary: 0 pass, 1 fail'") ==
        "wrong-result");
  CHECK(saying("echo 'Summary: 0 pass, 0 fail'") == "skipped: Amber ran nothing");
}

TEST_CASE("The telling line is found among others", "[harness]") {
  CHECK(messageSignature(
            "[2025-01-01T00:00:00Z INFO  naga::front::spv] Generated by 0\ninvalid id %5") ==
        "invalid id #");
  CHECK(messageSignature("warning: 0 errors so far\n3 errors\nerror: no such block") ==
        "no such block");
  CHECK(messageSignature(
            "error: Function [0] 'f1_' is invalid\n  | fn f1_() {\n  = No return in f1_\n") ==
        "No return in #");
  CHECK(crashOutcome(0,
                     "==1==ERROR: AddressSanitizer: heap-use-after-free on address 0x1\n"
                     "  #0 0x1 in __asan_memcpy a.c:1\n  #1 0x2 in Edge::to() b.cpp:2\n  #2 0x3 in "
                     "assertFine c.c:3\n")
            .signature ==
        "It exited: AddressSanitizer: heap-use-after-free in Edge::to < assertFine");
  CHECK((isGeneric("The driver returned ErrorUnknown") && isGeneric("compilation failed")));
  CHECK_FALSE(isGeneric("block # exits the loop"));
}

TEST_CASE("Signatures leave out what varies", "[harness]") {
  CHECK(messageSignature("error: line 12: block '7[%b7]' exits '9[%9]'\n  %7 = OpLabel") ==
        "block # exits #");
  CHECK(crashOutcome(6, "x: /src/cfg.cpp:81: Assertion `a' failed.\n").signature ==
        "Aborted: x: cfg.cpp:#: Assertion `a' failed.");
  CHECK(crashOutcome(11, "/lib/libc.so.6(+0x3c050)[0x7f01]\n/lib/libdrv.so(+0x12)[0x7f02]\n")
            .signature == "Segmentation fault: libdrv.so+0x12");
  CHECK(crashOutcome(11, "/lib/libdrv.so(+0x12) [0x7f02]\n").signature ==
        "Segmentation fault: libdrv.so+0x12");
  CHECK(crashOutcome(11, "").signature == "");
  CHECK(messageSignature(
            "Function [0] 'f1' is invalid: \n\tIn a block: \n\tStray break\nNo output") ==
        "Stray break");
  CHECK(
      crashOutcome(0, "thread 'main' (71) panicked at src/a.rs:2:5:\nno such block\n").signature ==
      "It exited: thread 'main' (#) panicked at a.rs:#:#: no such block");
  CHECK(crashOutcome(
            4, "v.cc:7 internal compiler error: \n====\n:5:9 error: too few values\nunreachable")
            .signature ==
        "Illegal instruction: v.cc:# internal compiler error: :#:# error: too few values");
}

}  // namespace cfgsmith::test
