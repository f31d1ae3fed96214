#include "harness/report/readme.hpp"

#include <fmt/format.h>

#include "harness/triage/known_issues.hpp"
#include "support/text.hpp"

namespace cfgsmith {
namespace {

std::string caveatOf(const Finding& finding) {
  if (!finding.earlier.empty())
    return fmt::format(" (only after {} other tests in the same process)", finding.earlier.size());
  if (finding.source.isPack()) {
    return fmt::format(" ({} tests in one module{})", finding.source.packed.size() + 1,
                       finding.flaky ? "; flaky" : "");
  }
  return finding.flaky ? " (flaky: it did not fail on every rerun)" : "";
}

std::string detailsOf(const Finding& finding, const std::filesystem::path& folder) {
  std::string text;
  const auto to = std::back_inserter(text);
  if (finding.divergence) {
    fmt::format_to(to, "Expected path: {}\nActual path:   {}\n\n",
                   fmt::join(finding.divergence->expectedPath, " "),
                   fmt::join(finding.divergence->actualPath, " "));
  }
  if (!finding.job.passes.empty())
    fmt::format_to(to, "Passes: {}\n", fmt::join(finding.job.passes, " "));
  fmt::format_to(to, "Blocks: {}\nShape: {}\n\nTo replay:\n  {}\n", finding.graph().size(),
                 finding.trigger.needed.text(), commandToReplay(folder, finding.target));
  return text;
}

}  // namespace

std::string commandToReplay(const std::filesystem::path& folder, const std::string& target) {
  return "cfgsmith replay " + shellQuoted(folder.lexically_normal().string()) +
         (isShellCommand(target) ? " --target " + shellQuoted(target) : "");
}

std::string readmeOf(const Finding& finding, const std::filesystem::path& folder) {
  return fmt::format(
      "{} on {}{}\nVersion: {}\n\n{}\n\n{}\nTo silence, add to a known-issues file:\n  {}\n",
      nameOf(finding.fault.kind), finding.target, caveatOf(finding), finding.targetVersion,
      finding.fault.message, detailsOf(finding, folder), KnownIssues::lineFor(finding));
}

std::string bugReportOf(const Finding& finding) {
  return fmt::format("{} on {}\n\n{}\n", nameOf(finding.fault.kind), finding.targetVersion,
                     finding.fault.message);
}

std::string readmeOfCase(const Finding& kept, const std::string& why,
                         const std::filesystem::path& folder) {
  return fmt::format("This case is not a finding.\n{}\n\nTarget: {}\nVersion: {}\n\n{}\n\n{}", why,
                     kept.target, kept.targetVersion, kept.fault.message, detailsOf(kept, folder));
}

}  // namespace cfgsmith
