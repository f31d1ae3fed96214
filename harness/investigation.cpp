#include "harness/investigation.hpp"

#include "harness/reducer.hpp"
#include "model/check.hpp"
#include "support/error.hpp"

namespace cfgsmith {
namespace {

constexpr std::size_t kMostAttempts = 900;
// Each attempt that still hangs costs its whole wait.
constexpr std::size_t kMostAttemptsAtAHang = 250;
constexpr double kPatienceWithAHang = 0.1;
constexpr std::size_t kRunsPerHang = 30;

std::function<bool(const Graph&)> admissibleFor(const Case& failing, const Fault& fault, bool skeletal) {
  static const PredicateSet kModel = RuleSet::model().rules();
  const SpirvVersion version = failing.recipe.version;
  if (skeletal && fault.kind != FaultKind::RejectsValid) {
    const PredicateSet allowed = expectationFor(failing.recipe.subject(), version).broken;
    return [=](const Graph& graph) { return (expectationFor(graph, version).broken & ~allowed).none(); };
  }
  // What the model allows stays so, as users check findings with it.
  const PredicateSet kept = matches(failing.recipe.subject(), kModel) ? kModel : PredicateSet();
  return [=](const Graph& graph) { return clearlyValid(graph, version) && matches(graph, kept); };
}

}  // namespace

Investigation investigate(Bench& bench, const TargetInfo& target, const Case& failing, const Trial& first, const Deadline& deadline) {
  const Fault& fault = *first.fault;
  Prepared original(failing);
  // Losing a device again and again would be no kindness to its other users.
  if (first.lostDevice) return {findingOf(target, original, fault), true};
  Investigation result;
  const auto confirm = [&](Prepared& prepared) {
    Trial trial = bench.confirm(target, prepared);
    result.lostDevice |= trial.lostDevice;
    return trial;
  };
  const Trial again = confirm(original);
  if (!again.fault) {
    // A slow machine, or a process killed from outside, is no fault of the target.
    if (!again.note.empty() || fault.kind == FaultKind::Hang || fault.signature.starts_with("Killed") || fault.signature.starts_with("Terminated")) {
      result.note = again.note.empty() ? "slow or killed once, and fine when run again" : again.note;
      return result;
    }
    result.finding = findingOf(target, original, fault);
    result.finding->flaky = result.reduced = true;
    return result;
  }

  const bool hangs = again.fault->kind == FaultKind::Hang;
  const bool skeletal = target.description.role == TargetRole::Validator;
  Reduction reduction{{}, admissibleFor(failing, *again.fault, skeletal), !skeletal, hangs ? kMostAttemptsAtAHang : kMostAttempts, deadline};
  reduction.stillFails = [&](const Case& candidate) {
    Prepared prepared(candidate);
    const Trial trial = result.lostDevice ? Trial() : bench.examine(target, prepared, hangs ? kPatienceWithAHang : 0.5);
    result.lostDevice |= trial.lostDevice;
    result.cost += trial.fault && trial.fault->kind == FaultKind::Hang ? kRunsPerHang : 1;
    return trial.fault && trial.fault->resembles(*again.fault);
  };
  Case start = failing;
  if (!target.description.takesPasses) start.passes.clear();
  if (skeletal) start.recipe = {{failing.recipe.subject()}, {}, failing.recipe.version};
  const Case smallest = reduce(start, reduction);
  result.reduced = !deadline.passed();
  Prepared reduced(smallest);
  const Trial last = result.cost == 0 ? Trial() : confirm(reduced);
  const bool holds = last.fault && last.fault->resembles(*again.fault);
  result.finding = holds ? findingOf(target, reduced, *last.fault) : findingOf(target, original, *again.fault);
  return result;
}

Trial replay(Bench& bench, const TargetInfo& target, const Finding& finding) {
  if (finding.skeletal != (target.description.role == TargetRole::Validator)) {
    throw InputError("a finding on {} cannot be replayed on {}", familyOf(finding.target), target.name);
  }
  Prepared prepared(finding);
  Trial trial = bench.confirm(target, prepared);
  if (trial.fault && finding.divergence && trial.fault->trace == finding.fault.trace) trial.fault->message = finding.divergence->sentence;
  return trial;
}

}  // namespace cfgsmith
