#include "harness/triage/investigation.hpp"

#include "harness/triage/trigger_search.hpp"
#include "model/check.hpp"
#include "support/error.hpp"

namespace cfgsmith {
namespace {

constexpr std::size_t kMostAttempts = 900;
// Each attempt that still hangs costs its whole wait.
constexpr std::size_t kMostAttemptsAtAHang = 250;
constexpr double kPatienceWithAHang = 0.05;
constexpr std::size_t kRunsPerHang = 15;
constexpr std::size_t kRunsPerConfirmedHang = 1000;
constexpr const char* kSlowOnce = "slow or killed, but not confirmed as a hang or crash";

std::function<bool(const Graph&)> admissibleFor(const Case& failing, const Fault& fault,
                                                bool skeletal) {
  static const PredicateSet kModel = RuleSet::model().rules();
  const SpirvVersion version = failing.recipe.version;
  if (skeletal && fault.kind != FaultKind::RejectsValid) {
    const PredicateSet allowed = expectationFor(failing.recipe.subject(), version).broken;
    return [=](const Graph& graph) {
      return (expectationFor(graph, version).broken & ~allowed).none();
    };
  }
  // What the model allows stays so, as users check findings with it.
  const PredicateSet kept = matches(failing.recipe.subject(), kModel) ? kModel : PredicateSet();
  return [=](const Graph& graph) {
    const bool valid = skeletal ? expectationFor(graph, version).must == Expectation::Must::Accept
                                : clearlyValid(graph, version);
    return valid && matches(graph, kept);
  };
}

}  // namespace

Investigation investigate(Oracle& bench, const TargetInfo& target, const Case& failing,
                          const Verdict& first, const Deadline& deadline) {
  const Fault& fault = *first.fault;
  Prepared original(failing);
  // Losing a device again and again would be no kindness to its other users.
  if (first.lostDevice) return {findingOf(target, original, fault), true};
  Investigation result;
  const auto confirm = [&](Prepared& prepared, double wait = kConfirmingPatience) {
    Verdict trial = bench.confirm(target, prepared, wait);
    result.lostDevice |= trial.lostDevice;
    return trial;
  };
  // The long wait is saved for the case that is reported.
  const Verdict again = confirm(original, fault.kind == FaultKind::Hang ? 1 : kConfirmingPatience);
  if (!again.fault) {
    // A slow machine, or a process killed from outside, is no fault of the target.
    if (!again.note.empty() || fault.kind == FaultKind::Hang ||
        fault.signature.starts_with("Killed") || fault.signature.starts_with("Terminated")) {
      result.note = again.note.empty() ? kSlowOnce : again.note;
      return result;
    }
    result.finding = findingOf(target, original, fault);
    result.finding->flaky = result.reduced = true;
    return result;
  }

  const bool hangs = again.fault->kind == FaultKind::Hang;
  const bool skeletal = target.description.role == TargetRole::Validator;
  Reduction reduction{{},
                      admissibleFor(failing, *again.fault, skeletal),
                      !skeletal,
                      hangs ? kMostAttemptsAtAHang : kMostAttempts,
                      deadline};
  const double patience = bench.patienceFor(target, hangs ? kPatienceWithAHang : 0.25);
  const auto faultOf = [&](const Case& candidate) {
    Prepared prepared(candidate);
    Verdict trial = result.lostDevice ? Verdict() : bench.examine(target, prepared, patience);
    result.lostDevice |= trial.lostDevice;
    result.cost += trial.fault && trial.fault->kind == FaultKind::Hang ? kRunsPerHang : 1;
    return trial.fault;
  };
  reduction.stillFails = [&](const Case& candidate) {
    const std::optional<Fault> now = faultOf(candidate);
    return now && now->resembles(*again.fault);
  };
  Case start = failing;
  if (!target.description.takesPasses) start.passes.clear();
  if (skeletal) start.recipe = {{failing.recipe.subject()}, {}, failing.recipe.version};
  const Case smallest = reduce(start, reduction);
  reduction.stillFails = [&](const Case& neighbour) {
    const std::optional<Fault> now = faultOf(neighbour);
    return now && (now->resembles(*again.fault) || now->crashesLike(*again.fault));
  };
  const CaseTags marks = !skeletal && again.fault->goesByShape()
                             ? neededMarks(smallest, reduction)
                             : CaseTags::of(smallest.recipe, smallest.passes);
  result.reduced = !deadline.passed();

  Prepared reduced(smallest);
  const auto settle = [&](Prepared& prepared, const Verdict& trial) {
    if (trial.fault && trial.fault->resembles(*again.fault))
      result.finding = findingOf(target, prepared, *trial.fault);
    return result.finding.has_value();
  };
  const bool shrank = result.cost > 0;
  if (shrank && settle(reduced, confirm(reduced))) {
    result.finding->marks = marks;
  } else if (!settle(original, hangs ? confirm(original) : again)) {
    result.note = kSlowOnce;
  }
  if (hangs) result.cost += kRunsPerConfirmedHang;
  return result;
}

Verdict replay(Oracle& bench, const TargetInfo& target, const Finding& finding) {
  if (finding.skeletal != (target.description.role == TargetRole::Validator)) {
    throw InputError("a finding on {} cannot be replayed on {}", familyOf(finding.target),
                     target.name);
  }
  Prepared prepared(finding);
  Verdict trial = bench.confirm(target, prepared);
  if (trial.fault && finding.divergence && trial.fault->trace == finding.fault.trace)
    trial.fault->message = finding.divergence->sentence;
  return trial;
}

}  // namespace cfgsmith
