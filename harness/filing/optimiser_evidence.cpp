#include "harness/filing/optimiser_evidence.hpp"

#include <fmt/format.h>

#include <ranges>

#include "harness/filing/guilty_pass.hpp"
#include "harness/filing/output_evidence.hpp"
#include "harness/targets/target.hpp"

namespace cfgsmith {
namespace {

void showPassAlone(Inquiry& inquiry, const GuiltyPass& pass, const std::string& input) {
  constexpr const char* kAfter = "after.spv";
  const ToolCall call{programOfTarget(inquiry.target.name), input, kAfter};
  const StockCommand command{optimiserLineFor(inquiry.shell, call, {pass.flag})};
  inquiry.quote(command);
  if (inquiry.is(FaultKind::InvalidOutput)) {
    inquiry.quote({validatorLine({validatorBeside(inquiry.target), kAfter},
                                 versionOf(inquiry.test().module))});
  }
  if ((inquiry.is(FaultKind::InvalidOutput) || inquiry.is(FaultKind::WrongResult)) &&
      inquiry.attempt(command))
    keepModule(inquiry, kAfter, "after");
}

void addGuiltyPass(Inquiry& inquiry) {
  const Job& job = inquiry.finding.job;
  const std::optional<GuiltyPass> pass = findGuiltyPass(
      inquiry.oracle, inquiry.target, job, inquiry.finding.fault.kind, inquiry.deadline);
  if (!pass) return inquiry.note("No single pass could be shown to be guilty.");
  const std::string lead = fmt::format("The guilty pass is {}.", pass->name);
  if (flagsOf(job.passes) == std::vector{pass->flag}) return inquiry.note(lead);
  if (!pass->failsAloneOnTest && !pass->failsAloneOn)
    return inquiry.note(lead + " It was not seen to fail without the passes before it.");
  const std::string input = pass->failsAloneOn ? "before.spv" : ScratchShell::kModule;
  if (pass->failsAloneOn) {
    inquiry.evidence.files[input] = asBytes(*pass->failsAloneOn);
    inquiry.evidence.files["before.spvasm"] = disassemble(*pass->failsAloneOn);
    inquiry.shell.write(input, asBytes(*pass->failsAloneOn));
  }
  showPassAlone(inquiry, *pass, input);
  inquiry.note(fmt::format("{} {} alone shows the bug on {}{}.", lead, pass->flag, input,
                           pass->failsAloneOn ? ", which is what the earlier passes leave" : ""));
}

std::string noteOnDefaultPipelines(const Inquiry& inquiry) {
  const Job& job = inquiry.finding.job;
  const auto failsUnder = [](std::string_view pipeline) {
    return fmt::format("It fails under the default pipeline {}.", pipeline);
  };
  if (job.passes.size() == 1 && isPreset(job.passes[0])) return failsUnder(job.passes[0]);
  bool isKnown = true;
  for (const std::string_view pipeline : optimiserSteps() | std::views::filter(isPreset)) {
    const std::optional<bool> fails = inquiry.failsOn({job.test, {std::string(pipeline)}});
    if (fails == true) return failsUnder(pipeline);
    isKnown = isKnown && fails.has_value();
  }
  return isKnown ? "It does not fail in this way under the default pipelines -O and -Os."
                 : "Whether it fails under the default pipelines -O and -Os is not known.";
}

}  // namespace

void addOptimiserEvidence(Inquiry& inquiry) {
  const ToolCall call{programOfTarget(inquiry.target.name), ScratchShell::kModule,
                      ScratchShell::kOutput};
  const CommandLine line = optimiserLineFor(inquiry.shell, call, inquiry.finding.job.passes);
  inquiry.demonstrate({line});
  if (std::ranges::contains(line, kSkipValidation)) {
    inquiry.note(fmt::format("It needs {}, as this release's validator wrongly rejects the test.",
                             kSkipValidation));
  }
  addBadOutput(inquiry);
  addGuiltyPass(inquiry);
  inquiry.note(noteOnDefaultPipelines(inquiry));
}

}  // namespace cfgsmith
