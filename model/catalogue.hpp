// Every predicate, with its name, its role and its sentence. Where the model and the specification
// differ in detail, a name appears once for each.
#pragma once

#include <array>

#include "model/predicate.hpp"
#include "model/rules/constructs.hpp"
#include "model/rules/declarations.hpp"
#include "model/rules/loops.hpp"
#include "model/rules/shapes.hpp"
#include "model/rules/specification.hpp"
#include "model/rules/switches.hpp"

namespace cfgsmith {

template <class G>
struct CatalogueEntry {
  Predicate predicate;
  typename G::Bool (*holds)(G&);
};

namespace sentences {
inline constexpr std::string_view kSharedMerge = "headers {0} and {2} both merge at block {1}";
inline constexpr std::string_view kBackEdgeCount = "loop {0} does not have exactly one back edge";
inline constexpr std::string_view kMergeOutside =
    "a construct of header {0} holds header {1} but not its merge block";
inline constexpr std::string_view kSideEntry =
    "block {2} enters the construct of block {0} at block {1}, not at its start";
inline constexpr std::string_view kLoopDegree = "loop {0} needs one or two successors";
inline constexpr std::string_view kSelectionDegree = "selection {0} needs exactly two successors";
inline constexpr std::string_view kDegree =
    "block {0} has a number of successors that its kind does not allow";
inline constexpr std::string_view kLoopFork =
    "loop {0} forks, but neither to its merge block nor to its continue target";
inline constexpr std::string_view kMergeIsContinue =
    "loop {0} names block {1} as both merge block and continue target";
inline constexpr std::string_view kCycle =
    "the edge from block {0} to block {1} closes a cycle, but is not a back edge";
}  // namespace sentences

template <class G>
inline constexpr auto kCatalogue = [] {
  using enum Role;
  using namespace rules;
  using namespace sentences;
  return std::to_array<CatalogueEntry<G>>({
      {{"UniqueMergeBlock", ModelRule, kSharedMerge},
       [](G& g) { return uniqueMergeBlock(g, g.reachable); }},
      {{"UniqueMergeBlock", SpecificationRule, kSharedMerge},
       [](G& g) { return uniqueMergeBlock(g, g.blocks); }},
      {{"HeaderBlockStrictlyStructurallyDominatesItsMergeBlock", SharedRule,
        "header {0} does not strictly dominate its merge block {1}"},
       [](G& g) { return headerDominatesMerge(g); }},
      {{"BackEdgesBranchToLoopHeader", SharedRule,
        "block {1} branches back to block {0}, which is not a loop header"},
       [](G& g) { return backEdgesBranchToLoopHeader(g); }},
      {{"OneBackEdgeBranchingToLoopHeader", ModelRule, kBackEdgeCount},
       [](G& g) { return oneBackEdge(g); }},
      {{"OneBackEdgeBranchingToLoopHeader", SpecificationRule, kBackEdgeCount},
       [](G& g) { return oneBackEdgeBlock(g); }},
      {{"LoopHeaderStructurallyDominatesContinueTarget", SharedRule,
        "loop {0} does not dominate its continue target {1}"},
       [](G& g) { return loopDominatesContinueTarget(g); }},
      {{"ContinueTargetStructurallyDominatesBackEdge", SharedRule,
        "the continue target of loop {0} does not dominate its back-edge block {1}"},
       [](G& g) { return continueTargetDominatesBackEdge(g); }},
      {{"BackEdgeStructurallyPostDominatesContinueTarget", SharedRule,
        "back-edge block {1} of loop {0} does not post-dominate the continue target {2}"},
       [](G& g) { return backEdgePostDominatesContinueTarget(g); }},
      {{"ConstructContainsAnotherHeader", ModelRule, kMergeOutside},
       [](G& g) { return constructsHoldInnerMerges(g) && casesHoldInnerMerges(g); }},
      {{"ConstructContainsAnotherHeader", SpecificationRule, kMergeOutside},
       [](G& g) { return constructsHoldInnerMerges(g); }},
      {{"ValidBreakBlock", ModelRule, "block {0}, inside loop {2}, breaks from the outer loop {1}"},
       [](G& g) { return staysInInnermostLoop(g, g.mergeOwners()); }},
      {{"ValidContinueBlock", ModelRule,
        "block {0}, inside loop {2}, continues the outer loop {1}"},
       [](G& g) { return staysInInnermostLoop(g, g.continueOwners()); }},
      {{"ValidBranchToOuterOpSwitchMerge", ModelRule,
        "block {2}, inside switch {1}, breaks from the outer switch {0}"},
       [](G& g) { return validBranchToOuterSwitchMerge(g); }},
      {{"InvalidBranchToOuterOpSwitchMerge", ModelRule,
        "block {2}, in a loop inside switch {1}, breaks from the outer switch {0}"},
       [](G& g) { return invalidBranchToOuterSwitchMerge(g); }},
      {{"NobranchBetweenCaseConstructs", ModelRule,
        "a case of switch {0} branches to block {1}, in a case of another switch"},
       [](G& g) { return noBranchBetweenCaseConstructs(g); }},
      {{"BranchesBetweenConstructs", ModelRule, kSideEntry},
       [](G& g) { return branchesBetweenConstructs(g); }},
      {{"BranchesBetweenConstructs", SpecificationRule, kSideEntry},
       [](G& g) { return headedConstructsEnteredAtHead(g); }},
      {{"OpSwitchBlockDominatesAllItsCases", SharedRule,
        "switch {0} does not dominate its case {1}"},
       [](G& g) { return switchDominatesCases(g); }},
      {{"AtMostOneBranchToAnotherCaseConstruct", ModelRule,
        "case {0} of switch {1} has more than one branch to other cases"},
       [](G& g) { return atMostOneEdgePerCase(g, g.succ, g.pred); }},
      {{"AtMostOneBranchToAnotherCaseConstruct", SpecificationRule,
        "case {1} of switch {0} branches to more than one other case"},
       [](G& g) { return caseFallsThroughOnce(g); }},
      {{"CaseConstructBranchedToByAtMostOneOther", ModelRule,
        "case {0} of switch {1} has more than one branch from other cases"},
       [](G& g) { return atMostOneEdgePerCase(g, g.pred, g.succ); }},
      {{"CaseConstructBranchedToByAtMostOneOther", SpecificationRule,
        "case {2} of switch {0} is branched to by case {1} and from elsewhere in the switch"},
       [](G& g) { return caseIsFallenIntoOnce(g); }},
      {{"OrderOfOpSwitchTargetOperands", ModelRule,
        "switch {0} lists target {1} apart from its repeats or from the case that falls into it"},
       [](G& g) { return orderOfSwitchTargets(g); }},
      {{"OrderOfOpSwitchTargetOperands", SpecificationRule,
        "switch {0} does not list target {1} right after the case that falls into it"},
       [](G& g) { return fallThroughIsInOrder(g); }},
      {{"RepeatedSwitchTargetsAreAdjacent", SpecificationRule,
        "switch {0} lists target {1} apart from its repeats"},
       [](G& g) { return repeatedTargetsAreAdjacent(g); }},
      {{"EntryBlockIsNotTargeted", SharedRule, "block {1} branches to the entry block {0}"},
       [](G& g) { return entryIsNotTargeted(g); }},
      {{"OpLoopMergeSecondToLast", ModelRule, kLoopDegree},
       [](G& g) { return loopHasOneOrTwoSuccessors(g, g.reachable); }},
      {{"OpLoopMergeSecondToLast", SpecificationRule, kLoopDegree},
       [](G& g) { return loopHasOneOrTwoSuccessors(g, g.blocks); }},
      {{"OpSelectionMergeSecondToLast", ModelRule, kSelectionDegree},
       [](G& g) { return selectionHasTwoSuccessors(g, g.reachable); }},
      {{"OpSelectionMergeSecondToLast", SpecificationRule, kSelectionDegree},
       [](G& g) { return selectionHasTwoSuccessors(g, g.blocks); }},
      {{"OutDegree", ModelRule, kDegree}, [](G& g) { return outDegree(g, g.reachable); }},
      {{"OutDegree", SpecificationRule, kDegree}, [](G& g) { return outDegree(g, g.blocks); }},
      {{"MultipleOutEdges", ModelRule,
        "block {0} forks without a merge instruction, and neither edge leaves a construct"},
       [](G& g) { return multipleOutEdges(g); }},
      {{"SelectionsAreStructured", SpecificationRule,
        "block {0} forks without a merge instruction, to no merge block or continue target"},
       [](G& g) { return selectionsAreStructured(g); }},
      {{"ExitingTheConstruct", ModelRule,
        "the branch from block {0} to block {1} is not a permitted way out of its construct"},
       [](G& g) { return exitingTheConstruct(g); }},
      {{"ExitingTheConstruct", SpecificationRule,
        "the branch from block {2} to block {1} is not a permitted way out of header {0}"},
       [](G& g) { return structuredExits(g, true); }},
      {{"StructurallyAcyclic", ModelRule, kCycle}, [](G& g) { return structurallyAcyclic(g); }},
      {{"StructurallyAcyclic", SpecificationRule, kCycle},
       [](G& g) { return onlyBackEdgesCloseCycles(g); }},
      {{"BranchToContinue", SharedRule,
        "block {2} branches to continue target {1} from outside the body of loop {0}"},
       [](G& g) { return branchToContinue(g); }},
      {{"AvoidConditionalBrancOnLoopHeaderThatDoesNotTargetAMergeOrContinue", ModelRule, kLoopFork},
       [](G& g) { return g.none(loopsForkingIntoBody(g)); }},
      {{"AvoidConditionalBrancOnLoopHeaderThatDoesNotTargetAMergeOrContinue", SpecificationRule,
        kLoopFork},
       [](G& g) { return loopHeaderForksOnlyToDeclaredBlocks(g); }},
      {{"MergeDiffersFromContinue", ModelRule, kMergeIsContinue},
       [](G& g) { return mergeDiffersFromContinue(g, g.reachable); }},
      {{"MergeDiffersFromContinue", SpecificationRule, kMergeIsContinue},
       [](G& g) { return mergeDiffersFromContinue(g, g.blocks); }},
      {{"UnreachableCyclesHaveLoopHeaders", SpecificationRule,
        "the unreachable block {0} leads to a cycle without a loop header"},
       [](G& g) { return unreachableCyclesHaveLoopHeaders(g); }},
      {{"ConditionalLabelsDiffer", Version16Rule, "block {0} branches to block {1} on both sides"},
       [](G& g) { return conditionalLabelsDiffer(g); }},

      {{"FallThroughLeavesNoInnerConstruct", Doubt,
        "block {2} falls through to case {1} from inside the construct of header {0}"},
       [](G& g) { return structuredExits(g, false); }},
      {{"ForksTargetAnEnclosingDeclaration", Doubt,
        "block {0} forks without a merge instruction, to a block that no header before it "
        "declares"},
       [](G& g) { return forksTargetAnEnclosingDeclaration(g); }},
      {{"OnlyBranchesCloseCycles", Doubt, kCycle}, [](G& g) { return structurallyAcyclic(g); }},
      {{"UnreachableBlocksAreInert", Doubt,
        "the unreachable block {0} loops, or names a reachable merge block"},
       [](G& g) { return unreachableBlocksAreInert(g); }},
      {{"OnlyReachableBlocksContinue", Doubt,
        "the unreachable block {0} branches to a continue target"},
       [](G& g) { return onlyReachableBlocksContinue(g); }},

      {{"Vibrant", Shape, "block {0} starts a bare row, repeats a successor or has over three"},
       [](G& g) { return vibrant(g); }},
      {{"MoreInteresting", Shape,
        "it has no loop, a one-block continue construct, or two outermost headers"},
       [](G& g) { return moreInteresting(g); }},
      {{"WeaklyConnected", Shape, "no branches connect block {0} to the reachable blocks"},
       [](G& g) { return weaklyConnected(g); }},
      {{"ContinueConstructIncludesItsBackEdge", Shape,
        "the continue construct of block {0} holds no back-edge block of its loop"},
       [](G& g) { return continueConstructIncludesItsBackEdge(g); }},
      {{"AllReachable", Shape, "block {0} is not structurally reachable"},
       [](G& g) { return g.none(g.blocks - g.reachable); }},
      {{"SwitchHasDefault", Signature, "switch {0} has no successor"},
       [](G& g) { return switchHasDefault(g); }},
  });
}();

}  // namespace cfgsmith
