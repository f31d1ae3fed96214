#include "harness/report/account.hpp"

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "emit/amber.hpp"
#include "harness/filing/evidence.hpp"
#include "harness/report/versions.hpp"
#include "harness/targets/routes.hpp"
#include "support/text.hpp"

namespace cfgsmith {
namespace {

std::vector<std::string> filledLines(const std::string& text) {
  return absl::StrSplit(text, '\n', absl::SkipWhitespace());
}

std::string caveatOf(const Finding& finding) {
  if (!finding.earlier.empty())
    return fmt::format(" (only after {} other tests in the same process)", finding.earlier.size());
  if (finding.source.isPack()) {
    return fmt::format(" ({} tests in one module{})", finding.source.packed.size() + 1,
                       finding.flaky ? "; flaky" : "");
  }
  return finding.flaky ? " (flaky: it did not fail on every rerun)" : "";
}

std::string_view meaningOfKind(const Finding& finding) {
  const bool mayBeInvalid = finding.skeletal;
  switch (finding.fault.kind) {
    case FaultKind::WrongResult: return "A valid shader gives the wrong result.";
    case FaultKind::RejectsValid: return "It rejects a valid module.";
    case FaultKind::AcceptsInvalid: return "It accepts a module that the specification forbids.";
    case FaultKind::InvalidOutput: return "It turns a valid module into invalid output.";
    case FaultKind::Crash: return mayBeInvalid ? "It crashes." : "It crashes on a valid module.";
    case FaultKind::Hang: break;
  }
  return mayBeInvalid ? "It does not finish." : "It does not finish with a valid module.";
}

std::string routeOfFinding(const Finding& finding) {
  const std::string route = underRoute(languageIn(finding.fault), "");
  return route.empty() ? "" : ", " + route;
}

Passage versionsOfFinding(const Finding& finding) {
  Passage passage{"Versions"};
  const std::string role = familyOf(finding.target) + ": ";
  // The evidence has a better one if the tool's own has no number.
  if (std::ranges::none_of(finding.evidence.versions,
                           [&](const std::string& line) { return line.starts_with(role); }))
    passage.lines = {role + finding.targetVersion};
  passage.lines.append_range(finding.evidence.versions);
  passage.lines.push_back(firstLine(versions()));
  return passage;
}

Passage pathsOfFinding(const Finding& finding) {
  Passage passage{finding.job.test.isFreeForm ? "In the traced test that it was reduced from"
                                              : "Where it goes wrong",
                  Passage::Form::Verbatim};
  const std::optional<Divergence>& paths = finding.divergence;
  if (paths && paths->expectedPath != paths->actualPath) {
    passage.lines = {fmt::format("Expected path: {}", fmt::join(paths->expectedPath, " ")),
                     fmt::format("Actual path:   {}", paths->actualPath.empty()
                                                          ? "no block"
                                                          : absl::StrJoin(paths->actualPath, " "))};
  }
  return passage;
}

Passage sightingsOfFinding(const Finding& finding) {
  Passage passage{"On other targets"};
  for (const Sighting& sighting : finding.sightings) {
    using enum Sighting::Result;
    const char* const result = sighting.result == StillFails       ? "fails too"
                               : sighting.result == Passes         ? "passes"
                               : sighting.result == FailsOtherwise ? "fails in another way"
                                                                   : "not run";
    passage.lines.push_back(fmt::format("{} ({}): {}{}{}", sighting.target, sighting.version,
                                        result, sighting.detail.empty() ? "" : ": ",
                                        sighting.detail));
  }
  return passage;
}

std::string whyNoScript(const Finding& finding) {
  const Test& test = finding.job.test;
  if (finding.skeletal) return "a validator's test is not meant to be run";
  if (test.needsOtherPipeline) return "the module needs a pipeline that cfgsmith cannot make";
  const Features unmet = test.features.bits() & kBeyondFindingScripts.bits();
  return fmt::format("Amber cannot turn on the device features for {}",
                     fmt::join(unmet.names(), ", "));
}

std::string_view purposeOfFile(const std::string& name) {
  // By the first of these that the name starts with.
  static const std::vector<std::pair<std::string_view, std::string_view>> kPurposes{
      {kMessageFile, "all that the failing command prints"},
      {kStackFile, "the stack at the crash"},
      {kOutputScript, "the test, with the tool's output as its shader"},
      {"output.spvasm", "the module that the tool wrote"},
      {"output.bin", "the bytes that the tool wrote"},
      {"output.hlsl", "the HLSL that the tool wrote"},
      {"output.wgsl", "the WGSL that the tool wrote"},
      {"output.", "the GLSL that the tool wrote"},
      {"before.", "the module that the guilty pass is given"},
      {"after.", "what the guilty pass alone makes of its input"},
      {"test.", "the test as GLSL"}};
  for (const auto& [start, purpose] : kPurposes) {
    if (name.starts_with(start)) return purpose;
  }
  return "more evidence";
}

}  // namespace

std::string blameOf(const Finding& finding) {
  if (!mayBeGlslangs(finding.target, finding.fault)) return finding.blame;
  return fmt::format(
      "{}{}glslang compiles the text that {} writes, so the fault may lie with either. Read that "
      "text "
      "before filing.",
      finding.blame, finding.blame.empty() ? "" : " ", familyOf(finding.target));
}

Passage factsOfTest(const Finding& finding) {
  Passage passage{"The test"};
  passage.lines = {fmt::format("Instructions: {}", instructionsOf(finding.job.test.module).size()),
                   fmt::format("Blocks in its graph: {}", finding.graph().size())};
  if (!finding.job.passes.empty())
    passage.lines.push_back(fmt::format("Passes: {}", fmt::join(finding.job.passes, " ")));
  if (finding.isGenerated) passage.lines.push_back("Shape: " + finding.trigger.needed.text());
  return passage;
}

Passage filesOfFinding(const Finding& finding) {
  Passage passage{"Files"};
  passage.lines = {"test.spv, test.spvasm: the test's module, as a binary and as assembly",
                   finding.hasAmberScript()
                       ? "test.amber: the test as an Amber script, which checks its own result"
                       : "There is no test.amber, as " + whyNoScript(finding)};
  for (const auto& [name, contents] : finding.evidence.files)
    passage.lines.push_back(fmt::format("{}: {}", name, purposeOfFile(name)));
  passage.lines.push_back(
      fmt::format("{}: the control-flow graph that the test came from", kFindingGraph));
  passage.lines.emplace_back("finding.json: cfgsmith's own record");
  return passage;
}

Account Account::of(const Finding& finding) {
  using enum Passage::Form;
  const Evidence& evidence = finding.evidence;
  const auto stack = evidence.files.find(kStackFile);
  Account account{
      fmt::format("{} on {}{}{}", nameOf(finding.fault.kind), finding.target,
                  routeOfFinding(finding), caveatOf(finding)),
      std::string(meaningOfKind(finding)),
      {{"What went wrong", Verbatim, filledLines(finding.fault.message)},
       {"Stack", Verbatim, filledLines(stack == evidence.files.end() ? "" : stack->second)},
       pathsOfFinding(finding),
       {"Blame", Items, filledLines(blameOf(finding))},
       {"To see it, with stock tools", Commands, evidence.commands},
       {"Notes", Items, evidence.notes},
       versionsOfFinding(finding),
       factsOfTest(finding),
       sightingsOfFinding(finding)}};
  std::erase_if(account.passages, [](const Passage& passage) { return passage.lines.empty(); });
  return account;
}

}  // namespace cfgsmith
