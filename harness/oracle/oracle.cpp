#include "harness/oracle/oracle.hpp"

#include "harness/oracle/outcome_verdict.hpp"
#include "harness/oracle/output_verdict.hpp"
#include "spirv/validation.hpp"

namespace cfgsmith {
namespace {

constexpr double kMostTimeLimits = 8;

double timeLimitsFor(const Job& job) {
  constexpr double kUsualWords = 4000;
  const double scale = static_cast<double>(job.test.module.size()) / kUsualWords;
  return 1 + scale * scale;
}

// Why the target is not to have the test, if it is not.
std::optional<Skip> obstacle(const Description& target, const Test& test) {
  const Capabilities& can = target.capabilities;
  if (versionOf(test.module) > can.newestSpirv) return Skip{"SPIR-V version"};
  const Features lacking = test.features.bits() & can.lacks.bits();
  if (lacking != Features()) return Skip{lacking.names().front()};
  if (test.nesting > can.deepestNesting) return Skip{"nested too deeply for some drivers"};
  if (target.hardware && !test.alwaysEnds) return Skip{"a miscompiled loop might not end"};
  return std::nullopt;
}

std::vector<TargetInfo> softwareDriversAmong(std::vector<TargetInfo> targets) {
  // Wrong output may loop for ever, which would hang hardware.
  std::erase_if(targets, [](const TargetInfo& target) {
    return target.description.role != TargetRole::Executor || target.description.hardware;
  });
  return targets;
}

Verdict verdictOnExecution(const Test& test, Outcome outcome) {
  return outcome.status == Outcome::Status::Done ? verdictOnTrace(test, std::move(outcome.words))
                                                 : verdictOn(outcome);
}

}  // namespace

bool isTooLargeToTime(const Job& job) { return timeLimitsFor(job) > kMostTimeLimits; }

Oracle::Oracle(WorkerSetup setup, const std::vector<TargetInfo>& targets, Seconds timeLimit)
    : setup_(std::move(setup)), drivers_(softwareDriversAmong(targets)), timeLimit_(timeLimit) {
  if (drivers_->empty()) drivers_.reset();
}

Worker& Oracle::worker(const std::string& target) {
  return workers_.try_emplace(target, target, setup_).first->second;
}

Seconds Oracle::timeLimitFor(const Job& job) const {
  return timeLimit_ * std::min(timeLimitsFor(job), kMostTimeLimits);
}

double Oracle::patienceFor(const TargetInfo& target, double least) {
  constexpr double kMargin = 8;
  const Seconds usual = worker(target.name).usualTime();
  if (target.description.hardware) return kFullPatience;
  return usual == Seconds() ? 1 : std::clamp(kMargin * usual / timeLimit_, least, kFullPatience);
}

double Oracle::patienceNeeded(const TargetInfo& target, PreparedCase& prepared) {
  return worker(target.name).lastTime() / timeLimitFor(prepared.jobFor(target));
}

Verdict Oracle::look(const TargetInfo& target, PreparedCase& prepared, double patience) {
  return judge(target, prepared, patience, false);
}

Verdict Oracle::confirm(const TargetInfo& target, PreparedCase& prepared,
                        std::span<const Job> earlier) {
  worker(target.name).restart();
  for (const Job& job : earlier) {
    Verdict verdict = ask(target, job, kFullPatience, true, verdictOn);
    const bool died = verdict.fault() != nullptr && !worker(target.name).isRunning();
    if (died || verdict.wasCutShort()) return verdict;
  }
  Verdict verdict = judge(target, prepared, kFullPatience, true);
  if (verdict.passed() || !verdict.ran() || target.isValidator()) return verdict;
  if (auto error = checkOwnTest(prepared.testJob().test)) return *error;
  return verdict;
}

Verdict Oracle::ask(const TargetInfo& target, const Job& job, double patience, bool confirming,
                    const std::function<Verdict(Outcome)>& onAnswer) {
  using enum Outcome::Status;
  const Skip interrupted{"the campaign ended", Skip::Cause::Interrupted};
  if (target.health->isRetired()) return Skip{"it was out of service", Skip::Cause::Unavailable};
  if (stop.passed()) return interrupted;
  Outcome outcome = worker(target.name).run(job, timeLimitFor(job) * patience, stop, confirming);
  const Outcome::Status status = outcome.status;
  if ((status == TimedOut || status == Unavailable) && stop.passed()) return interrupted;
  const bool lostDevice =
      status == DeviceLost || (status == TimedOut && target.description.hardware &&
                               outcome.stage.actor == Stage::Actor::Device);
  if (lostDevice) target.health->noteDeviceLoss();
  Verdict verdict = onAnswer(std::move(outcome));
  if (auto* fault = std::get_if<Fault>(&verdict)) {
    if (status == TimedOut && patience < kFullPatience)
      fault->circumstance = Fault::Circumstance::ShortWait;
    if (lostDevice) fault->circumstance = Fault::Circumstance::DeviceLost;
  }
  return verdict;
}

// Only what both the specification and spirv-val accept may reach a driver, known bugs of the
// latter apart.
const Verdict& Oracle::clearanceOf(PreparedCase& prepared) {
  static const TargetInfo kValidator{"spirv-val"};
  const Skip unclear{"not clearly valid"};
  if (prepared.clearance) return *prepared.clearance;
  const Recipe& recipe = prepared.source().recipe;
  const auto isValid = [&](const Graph& function) {
    return clearlyValid(function, recipe.version);
  };
  if (!std::ranges::all_of(recipe.functions, isValid)) return prepared.clearance.emplace(unclear);
  const Test& test = prepared.testJob().test;
  const Job job{{withoutReconvergenceMode(test.module)}};
  const auto onAnswer = [&](const Outcome& outcome) -> Verdict {
    if (outcome.status == Outcome::Status::Done) return Pass();
    if (outcome.status != Outcome::Status::Rejected) return Skip{"spirv-val gave no answer"};
    const std::optional<std::string> error = standingError(test.module, outcome.message);
    if (!error) return Pass();
    if (concernsStructure(*error)) return unclear;
    return OwnError{"cfgsmith wrote a module that spirv-val rejects", *error};
  };
  return prepared.clearance.emplace(ask(kValidator, job, kFullPatience, false, onAnswer));
}

Verdict Oracle::judge(const TargetInfo& target, PreparedCase& prepared, double patience,
                      bool confirming) {
  if (target.isValidator()) {
    return ask(target, prepared.skeletonJob(), patience, confirming, [&](const Outcome& outcome) {
      return verdictOnValidation(prepared.source().recipe.subject(), prepared.expectation(),
                                 outcome);
    });
  }
  if (const Verdict& clearance = clearanceOf(prepared); !clearance.passed()) return clearance;
  const Job& job = prepared.testJob();
  if (auto skip = obstacle(target.description, job.test)) return *skip;
  return ask(target, job, patience, confirming, [&](Outcome outcome) {
    const TargetRole role = target.description.role;
    if (role == TargetRole::Executor) return verdictOnExecution(job.test, std::move(outcome));
    if (role == TargetRole::Compiler || outcome.status != Outcome::Status::Done)
      return verdictOn(outcome);
    return verdictOnOutput(job.test, std::move(outcome.words), confirming,
                           [&](const Test& changed) { return askDrivers(job.test, changed); });
  });
}

std::vector<Verdict> Oracle::askDrivers(const Test& original, const Test& changed) {
  if (!drivers_) drivers_ = softwareDriversAmong(discoverDrivers(setup_));
  std::vector<Verdict> opinions;
  for (const TargetInfo& driver : *drivers_) {
    const auto run = [&](const Test& test) -> Verdict {
      if (auto skip = obstacle(driver.description, test)) return *skip;
      return ask(driver, {test}, kFullPatience, false,
                 [&](Outcome outcome) { return verdictOnExecution(test, std::move(outcome)); });
    };
    const Verdict before = run(original);
    opinions.push_back(before.rulesOut(FaultKind::WrongResult) ? run(changed)
                       : before.ran()                          ? Skip{"it fails the original"}
                                                               : before);
  }
  return opinions;
}

}  // namespace cfgsmith
