#include "harness/filing/blame.hpp"

#include <format>
#include <set>

#include "harness/filing/guilty_pass.hpp"

namespace cfgsmith {
namespace {

// Targets that share a compiler are one implementation, whatever they are called.
std::string implementationOf(const std::string& target, const std::string& version) {
  if (version.contains("Mesa") || version.contains("llvmpipe")) return "Mesa";
  if (version.contains("SwiftShader")) return "spirv-opt";
  const std::string product = TargetId::of(target, version).product;
  return isCommand(target) ? "command" : product.substr(product.find('@') + 1);
}

// That spirv-opt fails the test too may be chance, so something must tie the two failures together.
std::optional<std::string_view> tieToOptimiser(const Finding& finding, const Fault& optimisers) {
  const Fault& own = finding.fault;
  if (finding.targetVersion.contains("SwiftShader"))
    return "SwiftShader runs spirv-opt's passes on each shader";
  if (own.message.contains("spvtools::opt")) return "the failure is in spirv-opt's code";
  // A reduced test has few ways to go wrong, so a likeness says nothing of those known to lack it.
  static const std::set<std::string> kWithoutIt{"Mesa", "naga", "spirv-cross"};
  if (kWithoutIt.contains(implementationOf(finding.target, finding.targetVersion)))
    return std::nullopt;
  if (!own.trace.empty() && own.trace == optimisers.trace) return "both give the same wrong words";
  // spirv-opt's own signatures begin with the pass.
  if (own.kind == optimisers.kind && !own.vague && optimisers.signature.ends_with(own.signature))
    return "both fail with the same message";
  return std::nullopt;
}

std::string_view deedOf(FaultKind kind) {
  switch (kind) {
    case FaultKind::WrongResult: return "miscompiles";
    case FaultKind::Crash: return "crashes on";
    case FaultKind::Hang: return "hangs on";
    case FaultKind::InvalidOutput: return "makes an invalid module of";
    default: return "fails on";
  }
}

std::string blameOnOptimiser(const Oracle& oracle, const Finding& finding,
                             std::span<const Opinion> opinions, const Deadline& deadline) {
  for (const auto& [optimiser, replay] : opinions) {
    const Fault* const fault = replay.verdict.fault();
    if (!isOptimiser(optimiser->name) || fault == nullptr) continue;
    const std::optional<std::string_view> tie = tieToOptimiser(finding, *fault);
    if (!tie) continue;
    const Job job{
        replay.isOfRecipe ? PreparedCase(finding.source).testJob().test : finding.job.test, {"-O"}};
    const auto pass = findGuiltyPass(oracle, *optimiser, job, fault->kind, deadline);
    return std::format(
        "This seems to be spirv-opt's bug{}: `spirv-opt {}` ({}) {} {}, and {}. For a folder to "
        "file there, give this one to `cfgsmith reduce --target spirv-opt`.",
        pass ? ", in the pass " + pass->name : "",
        pass && pass->failsAloneOnTest ? pass->flag : "-O", optimiser->description.version,
        deedOf(fault->kind),
        replay.isOfRecipe ? "the test that this one was reduced from" : "this test", *tie);
  }
  return {};
}

std::string doubtOfTest(const Finding& finding, std::span<const Opinion> opinions) {
  constexpr std::size_t kSeveral = 3;
  std::set<std::string> failing{implementationOf(finding.target, finding.targetVersion)};
  for (const auto& [other, replay] : opinions) {
    // A tool's output is judged by cfgsmith's interpreter, which would share a mistake of the test.
    if (replay.result == Replay::Result::Passes && other->description.role == TargetRole::Executor)
      return {};
    if (replay.result == Replay::Result::StillFails)
      failing.insert(implementationOf(other->name, other->description.version));
  }
  if (failing.size() < kSeveral) return {};
  return std::format(
      "{} unrelated implementations fail this test alike, and no driver passes it, so the test "
      "itself deserves a look.",
      failing.size());
}

}  // namespace

std::string blameFor(const Oracle& oracle, const Finding& finding,
                     std::span<const Opinion> opinions, const Deadline& deadline) {
  const std::string blame =
      isOptimiser(finding.target) ? "" : blameOnOptimiser(oracle, finding, opinions, deadline);
  return blame.empty() ? doubtOfTest(finding, opinions) : blame;
}

}  // namespace cfgsmith
