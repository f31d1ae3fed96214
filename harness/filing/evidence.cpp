#include "harness/filing/evidence.hpp"

#include "harness/filing/glsl_evidence.hpp"
#include "harness/filing/specification_notes.hpp"
#include "harness/filing/stock_commands.hpp"
#include "harness/filing/tool_versions.hpp"

namespace cfgsmith {

Evidence gatherEvidence(Oracle& oracle, const TargetInfo& target, const Finding& finding,
                        const Deadline& deadline) {
  Inquiry inquiry(oracle, target, finding, deadline);
  addBuildOfTarget(inquiry);
  addStockCommands(inquiry);
  if (target.isValidator()) inquiry.note(noteOnSections(finding));
  if (auto note = noteOnNewestSpirv(finding.job.test.module)) inquiry.note(*note);
  addGlsl(inquiry);
  return std::move(inquiry.evidence);
}

}  // namespace cfgsmith
