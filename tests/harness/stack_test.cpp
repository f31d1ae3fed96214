#include "harness/targets/stack.hpp"

#include "corpus/campaign_state.hpp"
#include "harness/filing/evidence.hpp"
#include "harness/oracle/health_check.hpp"
#include "harness/oracle/replay.hpp"
#include "harness/report/readme.hpp"
#include "harness/targets/signature.hpp"
#include "harness/targets/symbols.hpp"
#include "harness/triage/known_issues.hpp"
#include "support/text.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {
namespace {

const std::string kCrasher = CFGSMITH_CRASHER;
const std::string kPaddedCrasher = kCrasher + "-padded";

struct CrashingTool {
  CrashingTool(const std::string& program, const std::string& arguments)
      : target(openTargets({"command:" + shellQuoted(program) + " {} " + arguments}, workerSetup())
                   .front()) {
    const Case& source = trivialCase();
    PreparedCase prepared(source);
    const Verdict first = oracle.look(target, prepared);
    REQUIRE(first.fault() != nullptr);
    CHECK(oracle.confirm(target, prepared).failsLike(*first.fault()));
    finding = prepared.findingOn(target, *first.fault());
  }

  Replay::Result replayOf(const Finding& other) { return replay(oracle, target, other).result; }

  Oracle oracle{workerSetup(), {}, kDefaultTimeLimit};
  TargetInfo target;
  Finding finding;
};

}  // namespace

TEST_CASE("A stack's signature survives a rebuild, and tells two crashes apart", "[harness]") {
  const CrashingTool first(kCrasher, "own");
  CrashingTool rebuilt(kPaddedCrasher, "own");
  CHECK(first.finding.fault.signature == "Segmentation fault: foldBranch < runPass");
  CHECK(rebuilt.finding.fault.signature == first.finding.fault.signature);
  const auto offsetOf = [](const CrashingTool& tool) {
    const std::string signature = signatureByOffsets(tool.finding.fault);
    return signature.substr(signature.rfind('+'));
  };
  CHECK(offsetOf(first) != offsetOf(rebuilt));
  CHECK(rebuilt.replayOf(first.finding) == Replay::Result::StillFails);
  CHECK(CrashingTool(kPaddedCrasher, "own elsewhere").replayOf(first.finding) ==
        Replay::Result::FailsOtherwise);
}

TEST_CASE("A stack's signature by offsets, as 0.2 wrote it, still matches", "[harness]") {
  CrashingTool tool(kCrasher, "own");
  // A stripped build gives the same signature as 0.2 did.
  const ScratchFolder folder;
  REQUIRE(shell(folder, "strip -o cfgsmith-crasher " + shellQuoted(kCrasher)).status == 0);
  CrashingTool stripped(folder / "cfgsmith-crasher", "own");
  const std::string old = stripped.finding.fault.signature;
  CHECK(old.starts_with("Segmentation fault: cfgsmith-crasher+0x"));
  CHECK(signatureByOffsets(tool.finding.fault) == old);
  CHECK(tool.replayOf(stripped.finding) == Replay::Result::StillFails);
  CHECK(stripped.replayOf(tool.finding) == Replay::Result::StillFails);
  const KnownIssues known("command crash " + old, "known");
  CHECK(known.silences(Group::of(tool.finding, true)));
  CHECK_FALSE(known.silences(Group::of(CrashingTool(kCrasher, "own elsewhere").finding, true)));
}

TEST_CASE("A stack is taken from a tool that prints none", "[harness]") {
  CrashingTool tool(kCrasher, "");
  Finding& finding = tool.finding;
  CHECK(finding.fault.signature == "Segmentation fault while running the command");
  finding.evidence = gatherEvidence(tool.oracle, tool.target, finding, {});
  const std::string stack = finding.evidence.files.at(kStackFile);
  CHECK(contains(stack, "#1 foldBranch at "));
  CHECK(contains(stack, "#2 runPass at "));
  CHECK(contains(stack, "crasher.cpp:"));
  CHECK(contains(readmeOf(finding, "f"), "#1 foldBranch at "));
  CHECK(gatherEvidence(tool.oracle, tool.target, finding, {}).files == finding.evidence.files);
}

TEST_CASE("A stack from another machine is named by its exported symbols alone", "[harness]") {
  const Outcome outcome = crashOutcome(
      "Bus error", "/lib/libc.so.6(+0x3c050)[0x7f01]\n/x/libd.so(_ZN2ir4foldEi+0x12)[0x7f02]\n" +
                       kCrasher + "(+0x1200)[0x7f03]\n");
  CHECK(outcome.signature == "Bus error: ir::fold < cfgsmith-crasher+0x1200");
  CHECK(signatureByOffsets({FaultKind::Crash, outcome.signature, false, outcome.message}) ==
        "Bus error: libd.so_ZN2ir4foldEi+0x12 < cfgsmith-crasher+0x1200");
}

TEST_CASE("A stack's names lose what a compiler adds to them", "[harness]") {
  CHECK(functionNameOf("nir_opt_if.isra.0.cold") == "nir_opt_if");
  CHECK(functionNameOf("_ZNK2ir5Block4nextEv.part.0") == "ir::Block::next");
  CHECK(functionNameOf("_ZN2ir4walkISt6vectorIiSaIiEEEEbRKT_") == "ir::walk");
  CHECK(functionNameOf("_ZN4naga5front5parse17h0123456789abcdefE") == "naga::front::parse");
}

}  // namespace cfgsmith::test
