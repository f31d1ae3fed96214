#include "harness/filing/intake.hpp"

#include <fmt/format.h>

#include <ranges>

#include "harness/filing/user_runs.hpp"
#include "harness/oracle/health_check.hpp"
#include "spirv/graphs.hpp"
#include "support/spelling.hpp"

namespace cfgsmith {
namespace {

using Cause = NoFailure::Cause;

// One with no recipe behind it. A validator is judged by the only graph of its finding.
Finding findingOfModule(const TargetInfo& target, Job job, std::vector<Graph> graphs) {
  Finding finding{target.name, target.description.version, target.isValidator()};
  finding.source = {{std::move(graphs), {}, versionOf(job.test.module)}, job.passes};
  finding.trigger = Trigger::unmeasured(CaseTags::of(finding.source));
  finding.job = std::move(job);
  finding.job.test.isFreeForm = true;
  finding.isGenerated = false;
  return finding;
}

Finding findingOfTest(const TargetInfo& target, Job job) {
  auto graphs = graphsOf(job.test.module) | std::views::transform(&FunctionGraph::graph) |
                std::ranges::to<std::vector>();
  return findingOfModule(target, std::move(job), std::move(graphs));
}

bool runsOnDevice(const TargetInfo& target) {
  return target.description.role == TargetRole::Executor || target.description.hardware ||
         familyOf(target.name) == "amber";
}

std::vector<std::string> stepsOfScript(const TargetInfo& target, const UserTest& user) {
  if (!target.description.capabilities.takesPasses) return {};
  try {
    return stepsNamed(user.flags);
  } catch (const InputError& error) {
    throw InputError("{}: {}; choose others with --passes", user.placeOfFlags, error.what());
  }
}

// The lists of steps to try in turn.
std::vector<std::vector<std::string>> stepsFor(const TargetInfo& target,
                                               const std::vector<std::string>& chosen) {
  if (!target.description.capabilities.takesPasses) return {{}};
  if (!chosen.empty()) return {chosen};
  std::vector<std::vector<std::string>> each;
  for (const std::string_view step : optimiserSteps()) each.push_back({std::string(step)});
  return each;
}

// Tries one test after another, and keeps the most telling reason why none has failed.
class FailureSearch {
 public:
  FailureSearch(Oracle& oracle, const TargetInfo& target) : oracle_(oracle), target_(target) {}

  [[nodiscard]] Intake giveUp() const { return std::unexpected(reason_); }
  [[nodiscard]] bool isOutOfTime() const { return reason_.cause == Cause::OutOfTime; }

  void note(Cause cause, std::string detail = {}) {
    if (cause > reason_.cause || (cause == reason_.cause && reason_.detail.empty()))
      reason_ = {cause, std::move(detail)};
  }

  // Whether it fails in a fresh worker. If so, it gets its fault.
  bool fails(Finding& finding, bool isLikely = false) {
    constexpr int kTriesIfFlaky = 30;
    PreparedCase prepared(finding);
    Verdict verdict = isLikely ? Pass() : oracle_.look(target_, prepared);
    const bool hasFailed = finding.flaky || verdict.fault() != nullptr;
    const int tries = hasFailed ? kTriesIfFlaky : isLikely ? 1 : 0;
    for (int run = 0; run < tries && (run == 0 || verdict.passed()); ++run) {
      verdict = oracle_.confirm(target_, prepared, finding.earlier);
      finding.flaky |= run > 0;
    }
    if (verdict.fault() == nullptr) {
      noteVerdict(verdict, finding.job.test);
      return false;
    }
    finding.fault = *verdict.fault();
    return true;
  }

  std::optional<Finding> onValidator(const UserModule& module) {
    std::vector<Graph> graphs;
    for (const FunctionGraph& function : graphsOf(module.words)) {
      if (function.shapeless() == nullptr) graphs.push_back(function.graph);
    }
    // What it must say of the module is what it must say of the worst graph.
    const SpirvVersion version = versionOf(module.words);
    std::ranges::stable_sort(graphs, {}, [&](const Graph& graph) {
      const Expectation::Must must = expectationFor(graph, version).must;
      return std::pair(must != Expectation::Must::Reject, must != Expectation::Must::Either);
    });
    Finding finding = findingOfModule(
        target_, {{module.words}}, {graphs.empty() ? trivialCase().recipe.subject() : graphs[0]});
    if (!fails(finding)) {
      const auto flaw = writtenFlawIn(module.words);
      if (flaw && lastPass_ == Pass::How::Fully) {
        note(Cause::NotTested,
             fmt::format("it accepts {}, in which {}; but only a broken rule of graphs makes a "
                         "finding",
                         module.place, *flaw));
      }
      return std::nullopt;
    }
    for (const Graph& graph : graphs) {
      const Case bare{{{graph}, {}, version}};
      PreparedCase skeleton(bare);
      if (const Verdict verdict = oracle_.confirm(target_, skeleton);
          verdict.failsLike(finding.fault))
        return skeleton.findingOn(target_, *verdict.fault());
    }
    if (finding.fault.kind != FaultKind::RejectsValid) return finding;
    const auto error = invalidity(module.words);
    if (!error) return finding;
    note(Cause::Passes, fmt::format("it rejects the module, as cfgsmith does: {:.300}", *error));
    return std::nullopt;
  }

  std::optional<Finding> onCompiler(const UserTest& user, const std::vector<std::string>& passes) {
    if (!user.refusal.empty() && runsOnDevice(target_)) {
      note(Cause::NotTested, user.refusal);
      return std::nullopt;
    }
    std::vector<UserRun> runs = runsOf(user);
    if (!seesResults()) runs.resize(1);
    for (const std::vector<std::string>& steps :
         stepsFor(target_, passes.empty() ? stepsOfScript(target_, user) : passes)) {
      for (const UserRun& run : runs) {
        if (auto finding = failureOfRun(user, run, steps); finding || isOutOfTime()) return finding;
      }
    }
    return std::nullopt;
  }

  bool isScript = false;

 private:
  [[nodiscard]] bool seesResults() const {
    return runsOnDevice(target_) || target_.description.role == TargetRole::Transformer;
  }

  void noteVerdict(const Verdict& verdict, const Test& test) {
    lastPass_ = verdict.passed() ? std::optional(verdict.as<Pass>()->how) : std::nullopt;
    if (verdict.wasSkippedAs(Skip::Cause::Interrupted)) return note(Cause::OutOfTime);
    if (verdict.wasSkippedAs(Skip::Cause::Declined))
      return note(Cause::Declined, verdict.summary());
    if (!verdict.passed()) return note(Cause::NotTested, verdict.summary());
    if (lastPass_ == Pass::How::OnlyCompiled && test.invocations > 0 && runsOnDevice(target_))
      return note(Cause::NotTested, "it only compiled the test, which it cannot run safely");
    note(Cause::Passes);
  }

  std::optional<Finding> failureOfRun(const UserTest& user, const UserRun& run,
                                      const std::vector<std::string>& steps) {
    Finding finding = findingOfTest(target_, {run.test, steps});
    // To name a device for one's own test is to accept that it may hang there.
    finding.job.test.alwaysEnds |= target_.description.hardware;
    const bool failed = fails(finding);
    if (failed && finding.fault.kind != FaultKind::WrongResult) return finding;
    if (run.doubt == UserRun::Doubt::Faulty && seesResults()) {
      note(Cause::InputAtFault, run.why);
    } else if (failed) {
      return finding;
    } else if (lastPass_ && run.why.empty() && !user.flags.empty() && runsOnDevice(target_)) {
      note(Cause::Passes,
           user.placeOfFlags + ": these passes were left out; try --target spirv-opt");
    } else if (lastPass_ && seesResults() && (!run.why.empty() || (isScript && !user.run))) {
      // A script is there for its result, where a bare module may be there only to be compiled.
      note(isScript ? Cause::NotTested : Cause::Passes,
           user.run || !isScript ? "it was only compiled: " + run.why
                                 : "it was tried without the script's data: " + user.refusal);
    }
    return std::nullopt;
  }

  Oracle& oracle_;
  const TargetInfo& target_;
  NoFailure reason_;
  std::optional<Pass::How> lastPass_;
};

}  // namespace

std::vector<std::string> stepsNamed(const std::vector<std::string>& flags) {
  const auto lastFlagOf = [](std::string_view step) { return step.substr(step.rfind(' ') + 1); };
  const auto known =
      optimiserSteps() | std::views::transform(lastFlagOf) | std::ranges::to<std::vector>();
  std::vector<std::string> steps;
  for (const std::string& flag : flags) {
    const auto found = std::ranges::find(known, flag);
    if (found == known.end())
      throw InputError("'{:.60}' is not a pass that cfgsmith knows{}\nThe passes are: {}", flag,
                       suggestion(flag, known), fmt::join(known, " "));
    const std::string step(optimiserSteps()[static_cast<std::size_t>(found - known.begin())]);
    // A step brings along the pass that must come before it.
    if (!steps.empty() && step == steps.back() + " " + flag) steps.pop_back();
    steps.push_back(step);
  }
  return steps;
}

Intake failureOf(Oracle& oracle, const TargetInfo& target, const UserInput& input,
                 const std::vector<std::string>& passes) {
  FailureSearch search(oracle, target);
  search.isScript = input.script.has_value();
  if (target.isValidator()) {
    for (const UserModule& module : input.modules) {
      if (auto finding = search.onValidator(module)) return std::move(*finding);
    }
    return search.giveUp();
  }
  for (const UserTest& user : testsOf(input)) {
    if (auto finding = search.onCompiler(user, passes)) return std::move(*finding);
  }
  return search.giveUp();
}

Intake failureOf(Oracle& oracle, const TargetInfo& target, const Finding& stored,
                 const std::vector<std::string>& passes) {
  if (stored.skeletal || target.isValidator())
    return failureOf(oracle, target, UserInput{{{stored.job.test.module, "test.spv"}}}, passes);
  FailureSearch search(oracle, target);
  for (const auto& steps : stepsFor(target, passes.empty() ? stored.job.passes : passes)) {
    Finding finding = findingOfTest(target, {stored.job.test, steps});
    finding.flaky = stored.flaky && stored.earlier.empty();
    finding.earlier = stored.earlier;
    if (search.fails(finding, !stored.earlier.empty())) return finding;
  }
  return search.giveUp();
}

}  // namespace cfgsmith
