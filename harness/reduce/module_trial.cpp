#include "harness/reduce/module_trial.hpp"

#include <fmt/format.h>

#include <spirv/unified1/spirv.hpp>

#include "emit/module_features.hpp"
#include "harness/oracle/output_verdict.hpp"
#include "model/canonical.hpp"
#include "model/check.hpp"
#include "spirv/graphs.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"

namespace cfgsmith {
namespace {

// An edit must not lengthen a loop by much, as llvmpipe cuts long ones short.
constexpr std::uint32_t kAlwaysShortPath = 256;

bool hasDecoration(const Words& module, spv::Decoration decoration) {
  return std::ranges::any_of(instructionsOf(module), [&](const Instruction& instruction) {
    return (instruction.op == spv::OpDecorate && instruction.operands[1] == decoration) ||
           (instruction.op == spv::OpMemberDecorate && instruction.operands[2] == decoration);
  });
}

// The generator keeps such a test's result exact, but nothing shows that an edit has.
bool isLoose(const Test& test, const Audit& run) {
  return run.waitsAfterDiverging || hasDecoration(test.module, spv::DecorationRelaxedPrecision);
}

// Its other fields follow its module.
void describeAnew(Test& test) {
  const std::size_t traceWords = test.traceWords();
  test.isFreeForm = true;
  test.stride = 1;
  test.features = featuresOf(test.module);
  test.expected.resize(traceWords + test.stageOutputs());
  test.alwaysEnds =
      !std::ranges::contains(instructionsOf(test.module), spv::OpLoopMerge, &Instruction::op);
  if (!hasDecoration(test.module, spv::DecorationSpecId)) test.specialization.clear();
}

std::uint64_t keyOfJob(const Job& job) {
  const Test& test = job.test;
  return hashOf(fmt::format("{} {} {} {}{}{}", test.invocations, test.expected.size(),
                            test.ownBuffers.size(), fmt::join(job.passes, " "), asBytes(test.input),
                            asBytes(test.module)));
}

// Nothing if the module is not well formed.
std::vector<Graph> wellFormedGraphsOf(const Words& module) {
  std::vector<Graph> graphs;
  try {
    for (FunctionGraph& function : graphsOf(module)) {
      if (!function.violations.empty()) return {};
      graphs.push_back(std::move(function.graph));
    }
  } catch (const InputError&) {
    return {};
  }
  return graphs;
}

bool hasGraph(const std::vector<Graph>& graphs, const Graph& wanted) {
  return std::ranges::contains(graphs, canonical(wanted),
                               [](const Graph& graph) { return canonical(graph); });
}

}  // namespace

ModuleTrial::ModuleTrial(Oracle& oracle, const TargetInfo& target, const Finding& original,
                         double patience, const Deadline& deadline)
    : oracle_(oracle),
      target_(target),
      original_(original),
      patience_(patience),
      deadline_(deadline),
      taken_{original} {
  taken_[0].evidence = {};
  startedValid_ = isValid(taken_[0]);
  const Test& test = original.job.test;
  if (startedValid_ && test.invocations > 0) run_ = auditOf(test);
  longestPath_ = std::max({kAlwaysShortPath, run_.longestPath, test.stride, test.longestPath});
  const FaultKind kind = original.fault.kind;
  mayBeLoose_ = kind != FaultKind::WrongResult && kind != FaultKind::Hang && isLoose(test, run_);
  const std::vector<Graph> graphs = wellFormedGraphsOf(test.module);
  keepsSubject_ = original.isGenerated && hasGraph(graphs, original.graph());
  for (const Graph& graph : graphs) allowedTraits_ |= traitsOf(graph);
  // A telling signature keeps to one bug by itself.
  if (!original.fault.vague) allowedTraits_ |= ~traitsNamed({"equal-labels"});
}

bool ModuleTrial::isValid(Finding& candidate) {
  const bool skeletal = std::exchange(candidate.skeletal, false);
  PreparedCase asTest(candidate);
  candidate.skeletal = skeletal;
  const Verdict& clearance = oracle_.clearanceOf(asTest);
  wasCutShort_ |= clearance.wasCutShort();
  return clearance.passed();
}

// A recipe's graph has been reduced already, and is the one that users are shown. A user's test has
// no recipe, so its graphs are whatever its module has.
bool ModuleTrial::takeGraphs(Finding& candidate) const {
  const Words& module = candidate.job.test.module;
  std::vector<Graph> graphs = wellFormedGraphsOf(module);
  const auto isAllowed = [&](const Graph& graph) {
    return (traitsOf(graph) & ~allowedTraits_).none() && clearlyValid(graph, versionOf(module));
  };
  if (graphs.empty() || (keepsSubject_ && !hasGraph(graphs, original_.graph())) ||
      !std::ranges::all_of(graphs, isAllowed))
    return false;
  if (!candidate.isGenerated) candidate.source.recipe.functions = std::move(graphs);
  return true;
}

bool ModuleTrial::isDefined(const Test& test, const Audit& run) const {
  return std::holds_alternative<Words>(run.result) && run.longestPath <= longestPath_ &&
         (test.stage() != ShaderStage::Compute || run.workgroupSize == test.workgroupSize) &&
         (mayBeLoose_ || !isLoose(test, run));
}

bool ModuleTrial::offer(Job job) {
  if (isOver() || !tried_.insert(keyOfJob(job)).second) return false;
  Finding candidate = best();
  candidate.job = std::move(job);
  if (startedValid_ && (!takeGraphs(candidate) || !isValid(candidate))) return false;
  Test& test = candidate.job.test;
  if (!candidate.skeletal) describeAnew(test);
  Audit run;
  if (test.invocations > 0) {
    test.longestPath = longestPath_;
    run = auditOf(test);
    if (!isDefined(test, run)) return false;
    test.expected = std::get<Words>(run.result);
    test.longestPath = run.longestPath;
  }
  PreparedCase prepared(candidate);
  prepared.clearance = Pass();
  const Verdict verdict = oracle_.look(target_, prepared, patience_);
  wasCutShort_ |= verdict.wasCutShort();
  if (!verdict.failsLike(original_.fault)) return false;
  // A wrong word is what a driver can show. Output that misbehaves needs at least something to
  // spoil.
  if (original_.fault.kind == FaultKind::WrongResult && verdict.fault()->trace.empty() &&
      (!best().fault.trace.empty() || (run.lastWrites.empty() && !run_.lastWrites.empty())))
    return false;
  candidate.fault = *verdict.fault();
  taken_.push_back(std::move(candidate));
  run_ = std::move(run);
  return true;
}

}  // namespace cfgsmith
