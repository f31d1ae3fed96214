#include "harness/filing/specification_notes.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "harness/oracle/expectation.hpp"
#include "model/check.hpp"
#include "spirv/graphs.hpp"
#include "support/error.hpp"

namespace cfgsmith {
namespace {

struct SpecificationSection {
  std::string_view heading;
  std::vector<std::string_view> rules;
  const char* complaints;  // How spirv-val words them. The first section that matches is meant.
};

const std::vector<SpecificationSection> kSpecificationSections{
    {"2.11.1, \"Rules for Structured Control-flow Declarations\"",
     {"UniqueMergeBlock", "HeaderBlockStrictlyStructurallyDominatesItsMergeBlock",
      "BackEdgesBranchToLoopHeader", "OneBackEdgeBranchingToLoopHeader", "StructurallyAcyclic",
      "MergeDiffersFromContinue", "LoopHeaderStructurallyDominatesContinueTarget",
      "ContinueTargetStructurallyDominatesBackEdge",
      "BackEdgeStructurallyPostDominatesContinueTarget"},
     "already a merge block|[Bb]ack-edge|dominate the merge block|must be different ids"},
    {"2.16.2, \"Validation Rules for Shader Capabilities\"",
     {"SelectionsAreStructured", "OutDegree", "UnreachableCyclesHaveLoopHeaders",
      "AvoidConditionalBrancOnLoopHeaderThatDoesNotTargetAMergeOrContinue"},
     "must be structured|must be preceded by an OpSelectionMerge"},
    {"2.11.3, \"Rules for Structured Control-flow Constructs\"",
     {"ExitingTheConstruct", "BranchToContinue", "ConstructContainsAnotherHeader",
      "BranchesBetweenConstructs", "OpSwitchBlockDominatesAllItsCases",
      "AtMostOneBranchToAnotherCaseConstruct", "CaseConstructBranchedToByAtMostOneOther",
      "OrderOfOpSwitchTargetOperands", "RepeatedSwitchTargetsAreAdjacent"},
     "construct|structured exit"},
    {"2.16.1, \"Universal Validation Rules\"",
     {"EntryBlockIsNotTargeted"},
     "First block|before its dominator|does not dominate its"},
    {"3.3.17, \"Control-Flow Instructions\"",
     {"OpLoopMergeSecondToLast", "OpSelectionMergeSecondToLast", "ConditionalLabelsDiffer"},
     "must immediately precede|must be different labels|OpPhi"},
};

constexpr std::string_view kSpecification = "the SPIR-V specification (1.6, revision 6)";

}  // namespace

std::optional<std::string_view> sectionOfRule(std::string_view rule) {
  for (const SpecificationSection& section : kSpecificationSections) {
    if (std::ranges::contains(section.rules, rule)) return section.heading;
  }
  return std::nullopt;
}

std::string noteOnSections(const Finding& finding) {
  if (finding.fault.kind == FaultKind::AcceptsInvalid) {
    std::vector<std::string> breaches;
    const SpirvVersion version = versionOf(finding.job.test.module);
    for (const std::string_view rule : namesOf(expectationFor(finding.graph(), version).broken)) {
      if (const auto section = sectionOfRule(rule))
        breaches.push_back(fmt::format("section {} ({})", *section, rule));
    }
    if (!breaches.empty())
      return fmt::format("The test breaks {}: {}.", kSpecification, fmt::join(breaches, "; "));
  }
  for (const SpecificationSection& section : kSpecificationSections) {
    if (finding.fault.kind == FaultKind::RejectsValid &&
        RE2::PartialMatch(finding.fault.message, RE2(section.complaints, RE2::Latin1))) {
      return fmt::format("The rule that it cites is in section {} of {}, which the test obeys.",
                         section.heading, kSpecification);
    }
  }
  return fmt::format(
      R"(The rules on control flow are in sections 2.11, "Structured Control Flow" and 2.16, )"
      R"("Validation Rules" of {}.)",
      kSpecification);
}

std::optional<std::string> noteOnNewestSpirv(const Words& module) try {
  const SpirvVersion own = versionOf(module);
  PredicateSet broken;
  PredicateSet unclear;
  for (const FunctionGraph& function : graphsOf(module)) {
    if (function.shapeless() || !check(function.graph, RuleSet::specification(own)).valid())
      return std::nullopt;
    const Validity validity = check(function.graph, RuleSet::specification(kNewestSpirv));
    broken |= validity.broken;
    unclear |= validity.unclear;
  }
  if (broken.any()) {
    return fmt::format(
        "The test's control flow is valid in SPIR-V 1.{}, its own version, but not in SPIR-V 1.6, "
        "where it breaks {}.",
        own.minor, fmt::join(namesOf(broken), ", "));
  }
  if (unclear.any()) {
    return fmt::format(
        "The test's control flow breaks no rule of SPIR-V 1.6, but the text is unclear on it ({}).",
        fmt::join(namesOf(unclear), ", "));
  }
  return fmt::format("The test is SPIR-V 1.{}, and its control flow is valid in SPIR-V 1.6.",
                     own.minor);
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace cfgsmith
