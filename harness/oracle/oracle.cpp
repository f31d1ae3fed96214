#include "harness/oracle/oracle.hpp"

#include "harness/execution/recovery.hpp"
#include "harness/oracle/health_check.hpp"
#include "harness/oracle/outcome_verdict.hpp"
#include "harness/oracle/output_verdict.hpp"
#include "harness/oracle/route_verdict.hpp"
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
std::optional<Skip> obstacle(const TargetInfo& info, const Test& test) {
  const Description& target = info.description;
  const bool takesModules =
      !target.hardware && (target.role == TargetRole::Transformer || isCommand(info.name));
  if (test.needsOtherPipeline && !takesModules)
    return Skip{"it needs a pipeline that cfgsmith cannot make"};
  const Capabilities& can = target.capabilities;
  if (versionOf(test.module) > can.newestSpirv) return Skip{"SPIR-V version"};
  const Features lacking = test.features.bits() & can.lacks.bits();
  if (lacking != Features()) return Skip{lacking.names().front()};
  if (test.nesting > can.deepestNesting) return Skip{"nested too deeply for some drivers"};
  // An executor only compiles such a test. Nothing else can be told to.
  if (target.hardware && !test.alwaysEnds && target.role != TargetRole::Executor)
    return Skip{"a miscompiled loop might not end"};
  return std::nullopt;
}

std::vector<TargetInfo> softwareDriversAmong(std::vector<TargetInfo> targets) {
  // Wrong output may loop for ever, which would hang hardware. A wait for a link would let others
  // use this lane's workers in the middle of a verdict.
  std::erase_if(targets, [](const TargetInfo& target) {
    return target.description.role != TargetRole::Executor || target.description.hardware ||
           isRemote(target.name);
  });
  return targets;
}

Verdict verdictOnExecution(const Test& test, Outcome outcome) {
  return outcome.status == Outcome::Status::Done ? verdictOnTrace(test, std::move(outcome.words))
                                                 : verdictOn(outcome);
}

// A test may lose its device only now and then, so each reset leaves one case to look at.
Verdict afterMishap(Pass pass, Recovered::Mishap mishap) {
  using Mishap = Recovered::Mishap;
  if (mishap == Mishap::Reset) return Inconclusive{"a lost device that did not recur"};
  if (mishap == Mishap::Stall) return Inconclusive{"a hang that did not recur"};
  if (mishap == Mishap::OthersReset) pass.note = "passed alone after a device reset";
  if (mishap == Mishap::DroppedLink) pass.note = "passed after a dropped link";
  return pass;
}

const Job& trivialJob() {
  static const Job kJob = PreparedCase(trivialCase()).testJob();
  return kJob;
}

// Gives up a turn, if it is held, for as long as it lives.
class TurnGivenUp {
 public:
  TurnGivenUp(std::unique_lock<std::mutex>& turn, bool wanted)
      : turn_(turn), wasGivenUp_(wanted && turn.owns_lock()) {
    if (wasGivenUp_) turn_.unlock();
  }
  ~TurnGivenUp() {
    if (wasGivenUp_) turn_.lock();
  }

 private:
  std::unique_lock<std::mutex>& turn_;
  bool wasGivenUp_;
};

}  // namespace

bool isTooLargeToTime(const Job& job) { return timeLimitsFor(job) > kMostTimeLimits; }

Oracle::Oracle(WorkerSetup setup, const std::vector<TargetInfo>& targets, Seconds timeLimit,
               std::shared_ptr<Lane> lane)
    : turn(lane->turn, std::defer_lock),
      setup_(std::move(setup)),
      drivers_(softwareDriversAmong(targets)),
      timeLimit_(timeLimit),
      lane_(std::move(lane)) {
  if (drivers_->empty()) drivers_.reset();
}

Endpoint& Oracle::endpoint(const TargetInfo& target) {
  const std::string& name = target.name;
  if (!isRemote(name)) return lane_->workers.try_emplace(name, name, setup_).first->second;
  return remotes_.try_emplace(name, name, setup_, lane_->links[name], target.description.version)
      .first->second;
}

bool Oracle::hasProvenLoss(const TargetInfo& target, const Job& job) const {
  return provenLoss_ && provenLoss_->target == target.name &&
         provenLoss_->module == job.test.module;
}

Seconds Oracle::timeLimitFor(const Job& job) const {
  return timeLimit_ * std::min(timeLimitsFor(job), kMostTimeLimits);
}

double Oracle::patienceFor(const TargetInfo& target, double least) {
  constexpr double kMargin = 8;
  const Seconds usual = endpoint(target).usualTime();
  if (target.description.hardware) return kFullPatience;
  return usual == Seconds() ? 1 : std::clamp(kMargin * usual / timeLimit_, least, kFullPatience);
}

double Oracle::patienceNeeded(const TargetInfo& target, PreparedCase& prepared) {
  return endpoint(target).lastTime() / timeLimitFor(prepared.jobFor(target));
}

double Oracle::patienceToReduce(const TargetInfo& target, PreparedCase& prepared, FaultKind kind) {
  // Each attempt that still hangs costs its whole wait, and what is slow to fail needs that time.
  constexpr double kPatienceWithAHang = 0.05;
  if (kind == FaultKind::Hang) return patienceFor(target, kPatienceWithAHang);
  return std::clamp(2 * patienceNeeded(target, prepared), patienceFor(target, kFirstLookPatience),
                    kFullPatience);
}

Verdict Oracle::glanceAtPack(const TargetInfo& target, PreparedCase& pack) {
  constexpr double kSingleWaits = 2;
  double patience = patienceFor(target, kFirstLookPatience);
  if (patience < kFullPatience)
    patience *= std::min(1.0, kSingleWaits * timeLimit_ / timeLimitFor(pack.testJob()));
  return look(target, pack, patience);
}

Verdict Oracle::look(const TargetInfo& target, PreparedCase& prepared, double patience) {
  return judge(target, prepared, patience, false);
}

Verdict Oracle::confirm(const TargetInfo& target, PreparedCase& prepared,
                        std::span<const Job> earlier) {
  if (provenLoss_ && hasProvenLoss(target, prepared.jobFor(target))) {
    if (auto error = checkOwnTest(prepared.testJob().test)) return *error;
    return std::exchange(provenLoss_, std::nullopt)->fault;
  }
  endpoint(target).restart();
  for (const Job& job : earlier) {
    Verdict verdict = ask(target, job, kFullPatience, true, verdictOn);
    const bool died = verdict.fault() != nullptr && !endpoint(target).isRunning();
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
  if (target.health->isRetired()) return Skip{"it was out of service", Skip::Cause::Unavailable};
  if (stop.passed()) return Skip::interrupted();
  Recovery recovery(endpoint(target), target, {trivialJob(), timeLimit_ * kFullPatience, true},
                    setup_.reconnectLimit, stop);
  Recovered run = [&] {
    const TurnGivenUp waiting(turn, isRemote(target.name));
    return recovery.run({job, timeLimitFor(job) * patience, confirming});
  }();
  const Outcome::Status status = run.outcome.status;
  if ((status == TimedOut || status == Unavailable) && stop.passed()) return Skip::interrupted();
  Verdict verdict = onAnswer(std::move(run.outcome));
  if (auto* fault = std::get_if<Fault>(&verdict)) {
    if (status == TimedOut && patience < kFullPatience)
      fault->circumstance = Fault::Circumstance::ShortWait;
    if (run.lostDevice) fault->circumstance = Fault::Circumstance::DeviceLost;
    if (run.isProven) provenLoss_ = {target.name, job.test.module, *fault};
  }
  if (verdict.passed()) return afterMishap(*verdict.as<Pass>(), run.survived);
  return verdict;
}

// Only what both the specification and spirv-val accept may reach a driver, known bugs of the
// latter apart.
const Verdict& Oracle::clearanceOf(PreparedCase& prepared) {
  static const TargetInfo kValidator{"spirv-val"};
  static const Skip kUnclear{"not clearly valid"};
  if (prepared.clearance) return *prepared.clearance;
  const auto isValid = [](const Recipe& recipe) {
    return std::ranges::all_of(recipe.functions, [&](const Graph& function) {
      return clearlyValid(function, recipe.version);
    });
  };
  if (!isValid(prepared.source().recipe) || !std::ranges::all_of(prepared.source().packed, isValid))
    return prepared.clearance.emplace(kUnclear);
  const Test& test = prepared.testJob().test;
  const Job job{{withoutReconvergenceMode(test.module)}};
  const auto onAnswer = [&](const Outcome& outcome) -> Verdict {
    if (outcome.status == Outcome::Status::Done) return Pass();
    if (outcome.status != Outcome::Status::Rejected) return Skip{"spirv-val gave no answer"};
    const std::optional<std::string> error = standingError(test.module, outcome.message);
    if (!error) return Pass();
    if (concernsStructure(*error)) return kUnclear;
    return OwnError{"cfgsmith wrote a module that spirv-val rejects", *error};
  };
  // A time limit that suits a quick target may not suit the validator.
  const double patience = kFullPatience * std::max(1.0, Seconds(1) / timeLimit_);
  return prepared.clearance.emplace(ask(kValidator, job, patience, false, onAnswer));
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
  if (auto skip = obstacle(target, job.test)) return *skip;
  const auto onAnswer = [&](Outcome outcome) {
    const TargetRole role = target.description.role;
    if (role == TargetRole::Executor) return verdictOnExecution(job.test, std::move(outcome));
    if (role == TargetRole::Compiler || outcome.status != Outcome::Status::Done)
      return verdictOn(outcome);
    return verdictOnOutput(job.test, std::move(outcome.words), confirming,
                           [&](const Test& changed) { return askDrivers(job.test, changed); });
  };
  return verdictOnRoutes(target.name, prepared.sought, [&](std::uint32_t route) {
    if (route == 0) return ask(target, job, patience, confirming, onAnswer);
    Job routed = job;
    routed.route = route;
    return ask(target, routed, patience, confirming, onAnswer);
  });
}

std::vector<Verdict> Oracle::askDrivers(const Test& original, const Test& changed) {
  if (!drivers_) drivers_ = softwareDriversAmong(discoverDrivers(setup_));
  std::vector<Verdict> opinions;
  for (const TargetInfo& driver : *drivers_) {
    const auto run = [&](const Test& test) -> Verdict {
      if (auto skip = obstacle(driver, test)) return *skip;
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
