#include "harness/oracle/replay.hpp"

#include "harness/targets/signature.hpp"

namespace cfgsmith {
namespace {

constexpr int kRunsToPass = 3;
constexpr int kRunsToPassIfFlaky = 60;

// Whether a target that only compiles the test would show the fault.
bool showsInCompiling(const Finding& finding) {
  const Fault& fault = finding.fault;
  if (fault.kind != FaultKind::Crash && fault.kind != FaultKind::Hang) return true;
  const std::string family = familyOf(finding.target);
  const bool runsTests = family == "vulkan" || family == "amber" || isRemote(finding.target) ||
                         (isCommand(finding.target) && finding.target.contains("{amber}"));
  // Findings of format 1 tell the stage only in words, if at all.
  return !runsTests || finding.job.test.invocations == 0 || fault.whileCompiling ||
         (fault.signature + fault.message).contains("while compiling");
}

Replay replayCase(Oracle& oracle, const TargetInfo& target, const Finding& finding,
                  PreparedCase prepared) {
  using enum Replay::Result;
  prepared.seek(finding);
  const bool byChance = finding.flaky && finding.earlier.empty();
  Verdict verdict;
  for (int run = 0; run < (byChance ? kRunsToPassIfFlaky : kRunsToPass); ++run) {
    const bool afresh = run == 0 || !finding.earlier.empty();
    if (!afresh) verdict = oracle.look(target, prepared);
    if (afresh || !verdict.passed()) {
      Verdict confirmed = oracle.confirm(target, prepared, finding.earlier);
      if (afresh || !confirmed.passed()) verdict = std::move(confirmed);
    }
    if (auto* fault = std::get_if<Fault>(&verdict)) {
      if (!fault->trace.empty() && fault->trace == finding.fault.trace)
        fault->message = finding.fault.message;
    }
    if (const Replay::Result result = resultOf(finding, verdict); result != Passes)
      return {result, verdict};
  }
  return {Passes, verdict};
}

}  // namespace

Replay::Result resultOf(const Finding& finding, const Verdict& verdict) {
  using enum Replay::Result;
  if (const Fault* fault = verdict.fault())
    return failsTheSameWay(finding.fault, *fault) ? StillFails : FailsOtherwise;
  if (!verdict.rulesOut(finding.fault.kind)) return NotRun;
  return verdict.as<Pass>()->how != Pass::How::OnlyCompiled || showsInCompiling(finding) ? Passes
                                                                                         : NotRun;
}

bool isReducedBeyondRecipe(const Finding& finding) {
  return finding.isGenerated && !finding.skeletal &&
         (finding.job.test.isFreeForm || finding.job.passes != finding.source.passes);
}

Replay replay(Oracle& oracle, const TargetInfo& target, const Finding& finding) {
  using enum Replay::Result;
  if (finding.skeletal != target.isValidator() && !target.health->isRetired())
    return {NotRun, Skip{"a validator's findings and a compiler's are different kinds of module"}};
  // Without passes, an optimiser would pass any other target's finding.
  if (target.description.capabilities.takesPasses && finding.job.passes.empty() &&
      familyOf(finding.target) != familyOf(target.name)) {
    Finding optimised = finding;
    optimised.job.passes = optimised.source.passes = {"-O"};
    return replay(oracle, target, optimised);
  }
  Replay stored = replayCase(oracle, target, finding, PreparedCase(finding));
  // Hardware only compiles a reduced loop, but runs the guarded one that it came from.
  const bool wasRefused = stored.result == NotRun && !stored.verdict.passed();
  if (!isReducedBeyondRecipe(finding) || stored.result == StillFails || wasRefused) return stored;
  Replay original = replayCase(oracle, target, finding, PreparedCase(finding.source));
  original.isOfRecipe = true;
  const bool tellsMore = original.verdict.fault() != nullptr ||
                         (stored.result == Passes && original.result == NotRun &&
                          !original.verdict.wasSkippedAs(Skip::Cause::Declined));
  return tellsMore ? original : stored;
}

}  // namespace cfgsmith
