#include "harness/oracle/outcome_verdict.hpp"

#include <fmt/core.h>

#include "harness/targets/signature.hpp"
#include "model/check.hpp"
#include "model/traversal.hpp"
#include "support/text.hpp"

namespace cfgsmith {
namespace {

using enum Outcome::Status;

Fault faultOf(const Outcome& outcome, const std::string& message) {
  const Outcome::Status status = outcome.status;
  const bool complains = status == Rejected || status == BadOutput;
  Fault fault{status == TimedOut    ? FaultKind::Hang
              : status == BadOutput ? FaultKind::InvalidOutput
              : status == Rejected  ? FaultKind::RejectsValid
                                    : FaultKind::Crash,
              printable(outcome.signature), false, message};
  fault.whileCompiling =
      outcome.stage.actor == Stage::Actor::Compiler && !outcome.stage.activity.empty();
  if (status == Killed) fault.circumstance = Fault::Circumstance::Killed;
  if (status == OutOfMemory) fault.circumstance = Fault::Circumstance::OutOfMemory;
  if (status == DeviceLost) fault.circumstance = Fault::Circumstance::DeviceLost;
  if (status == LinkDropped) {
    fault.circumstance = Fault::Circumstance::LinkDropped;
    fault.message = "The link dropped: " + message;
  }
  if (fault.signature.empty() && complains && !outcome.vague)
    fault.signature = printable(messageSignature(outcome.message));
  fault.vague = fault.signature.empty() || status == DeviceLost || status == LinkDropped ||
                isGeneric(fault.signature);
  if (!fault.signature.empty()) return fault;
  const std::string& activity = outcome.stage.activity;
  const std::string symptom = firstLine(message);
  const std::string staged = symptom + (activity.empty() ? "" : " while " + activity);
  // A driver may put off compiling until it runs a shader, so one hang shows at either stage.
  fault.signature = status == TimedOut ? symptom : staged;
  if (status == TimedOut) fault.message = staged;
  if (message.empty()) fault.message = "It failed with no message" + staged;
  return fault;
}

// A validator that overlooks the blocks that no branch reaches misses many rules for one cause.
Fault acceptedInvalid(const Graph& graph, const PredicateSet& broken) {
  // A wrong declaration breaks other rules as well, and which ones is chance.
  static const PredicateSet kDeclarations =
      RuleSet::specification().select({"HeaderBlockStrictlyStructurallyDominatesItsMergeBlock",
                                       "LoopHeaderStructurallyDominatesContinueTarget"});
  const Failure first =
      explain(graph, (broken & kDeclarations).any() ? broken & kDeclarations : broken).front();
  Graph live = graph;
  const std::vector<BlockId> distance = distancesFrom(branchEdges(graph), {&graph.entry, 1});
  for (BlockId block = 0; block < graph.size(); ++block) {
    if (distance[block] == kNoBlock && !graph[block].isHeader()) {
      // Back edges stay, or their loops would break.
      const auto staysInLoop = [&](BlockId to) {
        return graph[to].kind == Kind::Loop && to <= block;
      };
      if (std::ranges::none_of(graph[block].succ, staysInLoop)) live[block].succ.clear();
    }
  }
  return {FaultKind::AcceptsInvalid,
          matches(live, broken) ? "a branch in a block that no branch reaches"
                                : std::string(predicates()[first.predicate].name),
          false, fmt::format("It accepts a graph in which {}", first.sentence)};
}

}  // namespace

Verdict verdictOn(const Outcome& outcome) {
  const std::string message = printable(excerptOf(outcome.message));
  switch (outcome.status) {
    case Done: return Pass();
    case OnlyCompiled: return Pass{Pass::How::OnlyCompiled, "only compiled"};
    case Skipped: return Skip{firstLine(message)};
    case Unavailable: return Skip{"it could not be started: " + message, Skip::Cause::Unavailable};
    case OurMistake: return OwnError{firstLine(message), message};
    case Mismatch: return wrongResult(message);
    default: break;
  }
  Fault fault = faultOf(outcome, message);
  if (outcome.stage.actor != Stage::Actor::Cfgsmith) return fault;
  return OwnError{
      fmt::format("a {} of cfgsmith's own while {}", nameOf(fault.kind), outcome.stage.activity),
      fault.message};
}

Verdict verdictOnTrace(const Test& test, Words trace) {
  if (trace == test.expected) return Pass();
  return wrongResult("the trace differs from the expected one", std::move(trace));
}

Verdict verdictOnValidation(const Graph& graph, const Expectation& expectation,
                            const Outcome& outcome) {
  using enum Expectation::Must;
  if (outcome.status == Done && expectation.must == Reject)
    return acceptedInvalid(graph, expectation.broken);
  if (outcome.status != Done && (outcome.status != Rejected || expectation.must == Accept))
    return verdictOn(outcome);
  const std::string& difference = expectation.difference;
  return Pass{outcome.status == Done ? Pass::How::Fully : Pass::How::RightlyRejected,
              difference.empty() ? "" : fmt::format("{}: {}", kKnownDifference, difference)};
}

}  // namespace cfgsmith
