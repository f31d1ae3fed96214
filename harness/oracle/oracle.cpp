#include "harness/oracle/oracle.hpp"

#include <fmt/format.h>

#include "emit/module_writer.hpp"
#include "emit/skeleton.hpp"
#include "harness/targets/signature.hpp"
#include "model/check.hpp"
#include "spirv/interpreter.hpp"
#include "support/text.hpp"

namespace cfgsmith {
namespace {

using enum Outcome::Status;

Verdict skipped(std::string_view why) {
  return {std::nullopt, fmt::format("skipped: {}", why), false};
}

Verdict wrongResult(std::string message, Words trace = {}) {
  return {Fault{FaultKind::WrongResult, "", true, std::move(message), std::move(trace)}};
}

// For any outcome but Done.
Verdict failure(const Outcome& outcome) {
  constexpr std::size_t kLongestMessage = 4000;
  if (outcome.status == Skipped) return skipped(printable(outcome.message));
  const std::string message = printable(outcome.message.substr(0, kLongestMessage));
  if (outcome.status == Mismatch) return wrongResult(message);
  const bool complains = outcome.status == Rejected || outcome.status == BadOutput;
  const FaultKind kind = outcome.status == TimedOut    ? FaultKind::Hang
                         : outcome.status == BadOutput ? FaultKind::InvalidOutput
                         : complains                   ? FaultKind::RejectsValid
                                                       : FaultKind::Crash;
  Fault fault{kind, printable(outcome.signature), false, message};
  if (fault.signature.empty() && complains && !outcome.vague)
    fault.signature = messageSignature(message);
  if (fault.signature.empty()) {
    fault.vague = true;
    const std::string symptom = message.substr(0, message.find('\n'));
    const std::string staged =
        symptom + (outcome.stage.empty() ? "" : " while " + printable(outcome.stage));
    // A driver may put off compiling until it runs a shader, so one hang shows at either stage.
    fault.signature = kind == FaultKind::Hang ? symptom : staged;
    if (kind == FaultKind::Hang) fault.message = staged;
  }
  return {fault, {}, true, outcome.status == DeviceLost};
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

Verdict judgeExecution(const Test& test, Outcome outcome) {
  if (outcome.status != Done) return failure(outcome);
  if (outcome.words.empty()) return {std::nullopt, "only compiled"};
  return outcome.words == test.expected
             ? Verdict()
             : wrongResult("the trace differs from the expected one", std::move(outcome.words));
}

}  // namespace

Prepared::Prepared(const Finding& finding) : source_(finding.source) {
  (finding.skeletal ? skeleton_ : test_) = finding.job;
}

const Job& Prepared::skeletonJob() {
  if (!skeleton_) skeleton_ = Job{Test{skeleton(source_.recipe.subject(), source_.recipe.version)}};
  return *skeleton_;
}

const Job& Prepared::testJob() {
  if (!test_) test_ = {makeTest(program_.emplace(makeProgram(source_.recipe))), source_.passes};
  return *test_;
}

const Program* Prepared::program() {
  testJob();
  return program_ ? &*program_ : nullptr;
}

const Expectation& Prepared::expectation() {
  if (!expectation_)
    expectation_ = expectationFor(source_.recipe.subject(), source_.recipe.version);
  return *expectation_;
}

Oracle::Oracle(WorkerSetup setup, std::vector<TargetInfo> drivers, Seconds timeLimit, Deadline stop)
    : setup_(std::move(setup)), timeLimit_(timeLimit), stop_(stop) {
  std::erase_if(drivers, [](const TargetInfo& target) {
    return target.description.role != TargetRole::Executor;
  });
  if (!drivers.empty()) drivers_ = std::move(drivers);
}

Worker& Oracle::worker(const std::string& target) {
  return workers_.try_emplace(target, target, setup_).first->second;
}

// Compilers take more than linear time, so a large module gets much longer.
Outcome Oracle::run(const std::string& target, const Job& job, double patience) {
  constexpr double kUsualWords = 4000;
  const double scale = static_cast<double>(job.test.module.size()) / kUsualWords;
  Outcome outcome = worker(target).run(job, timeLimit_ * patience * (1 + scale * scale), stop_);
  if (outcome.status == TimedOut && stop_.passed()) outcome = {Skipped, "the campaign ended"};
  return outcome;
}

Verdict Oracle::examine(const TargetInfo& target, Prepared& prepared, double patience) {
  return examineByRole(target, prepared, patience, false);
}

Verdict Oracle::confirm(const TargetInfo& target, Prepared& prepared, double patience) {
  worker(target.name).retire();
  return examineByRole(target, prepared, patience, true);
}

double Oracle::patienceFor(const TargetInfo& target, double least) {
  constexpr double kMargin = 8;
  const Seconds usual = worker(target.name).usualTime();
  if (target.description.hardware || usual == Seconds()) return 1;
  return std::clamp(kMargin * usual / timeLimit_, least, 1.0);
}

Verdict Oracle::examineByRole(const TargetInfo& target, Prepared& prepared, double patience,
                              bool confirming) {
  return target.description.role == TargetRole::Validator
             ? examineValidator(target, prepared, patience)
             : examineTest(target, prepared, patience, confirming);
}

Verdict Oracle::examineValidator(const TargetInfo& target, Prepared& prepared, double patience) {
  const Outcome outcome = run(target.name, prepared.skeletonJob(), patience);
  const Expectation& expectation = prepared.expectation();
  if (outcome.status == Done && expectation.must == Expectation::Must::Reject) {
    return {acceptedInvalid(prepared.source().recipe.subject(), expectation.broken)};
  }
  if (outcome.status == Done ||
      (outcome.status == Rejected && expectation.must != Expectation::Must::Accept)) {
    return {std::nullopt, expectation.difference.empty()
                              ? ""
                              : fmt::format("{}: {}", kKnownDifference, expectation.difference)};
  }
  return failure(outcome);
}

// Only what both the specification and spirv-val accept may reach a driver.
bool Oracle::cleared(Prepared& prepared) {
  if (!prepared.cleared) {
    const Recipe& recipe = prepared.source().recipe;
    const auto isValid = [&](const Graph& function) {
      return clearlyValid(function, recipe.version);
    };
    prepared.cleared = std::ranges::all_of(recipe.functions, isValid);
    if (*prepared.cleared) {
      const Test& test = prepared.testJob().test;
      const Job job{{test.features.has(Feature::Ballots) ? withoutReconvergenceMode(test.module)
                                                         : test.module}};
      prepared.cleared = run("spirv-val", job, kConfirmingPatience).status == Done;
    }
  }
  return *prepared.cleared;
}

Verdict Oracle::examineTest(const TargetInfo& target, Prepared& prepared, double patience,
                            bool confirming) {
  if (!cleared(prepared)) return skipped("not clearly valid");
  const Job& job = prepared.testJob();
  const Description& description = target.description;
  if (description.hardware && !job.test.alwaysEnds)
    return skipped("a miscompiled loop might not end");
  Outcome outcome = run(target.name, job, patience);
  if (description.role == TargetRole::Transformer && outcome.status == Done) {
    return examineOutput(job.test, std::move(outcome.words), confirming);
  }
  if (description.role == TargetRole::Compiler && outcome.status == Done) return {};
  const bool hungDevice =
      description.hardware && outcome.status == TimedOut && outcome.stage != "compiling";
  Verdict trial = judgeExecution(job.test, std::move(outcome));
  // The expected result came from the program; this reads the module that the driver was given.
  if (confirming && trial.fault && judgeExecution(job.test, interpretModule(job.test)).fault) {
    return skipped("the module does not give its own expected result");
  }
  trial.lostDevice |= hungDevice;
  return trial;
}

// A tool is blamed only when two executors run the original correctly and its output wrongly.
Verdict Oracle::examineOutput(const Test& original, Words output, bool confirming) {
  if (original.invocations == 0) return {std::nullopt, "only compiled"};
  Job changed{original};
  changed.test.module = std::move(output);
  Verdict verdict = judgeExecution(changed.test, interpretModule(changed.test));
  if (verdict.ran && (!verdict.fault || !confirming)) return verdict;

  if (!drivers_) drivers_ = discoverDrivers(setup_);
  for (const TargetInfo& driver : *drivers_) {
    // Wrong output may loop for ever.
    if (driver.description.hardware || run(driver.name, {original}, 1).words != original.expected)
      continue;
    Verdict second = judgeExecution(changed.test, run(driver.name, changed, 1));
    if (!second.fault) continue;
    if (verdict.fault) return verdict;
    if (second.fault->kind == FaultKind::WrongResult) verdict = std::move(second);
  }
  return {std::nullopt, verdict.fault ? "wrong on one executor, and no second confirmed it" : ""};
}

Finding findingOf(const TargetInfo& target, Prepared& prepared, Fault fault) {
  const bool skeletal = target.description.role == TargetRole::Validator;
  Finding finding{target.name,
                  target.description.version,
                  skeletal,
                  prepared.source(),
                  skeletal ? prepared.skeletonJob() : prepared.testJob(),
                  std::move(fault)};
  if (!target.description.takesPasses) finding.job.passes = finding.source.passes = {};
  finding.marks = CaseTags::of(finding.source.recipe, finding.source.passes);
  if (!skeletal && prepared.program() != nullptr &&
      finding.fault.trace.size() == finding.job.test.expected.size()) {
    finding.divergence =
        firstDivergence(*prepared.program(), finding.job.test, finding.fault.trace);
  }
  if (finding.divergence) finding.fault.message = finding.divergence->sentence;
  return finding;
}

}  // namespace cfgsmith
