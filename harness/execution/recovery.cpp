#include "harness/execution/recovery.hpp"

#include <thread>

#include "harness/execution/remote_worker.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cfgsmith {
namespace {

// A link that takes longer to come back went down with its machine, and not with the runner alone.
constexpr Seconds kShortestReboot{10};

bool droppedLink(const Recovered& run) {
  return run.outcome.status == Outcome::Status::LinkDropped;
}
// The runner said that it had begun the job.
bool wasUnderWay(const Recovered& run) { return !run.outcome.stage.activity.empty(); }
bool didNotStart(const Recovered& run) {
  return run.outcome.status == Outcome::Status::Unavailable;
}

Recovered::Mishap mishapOf(const Recovered& run) {
  using Mishap = Recovered::Mishap;
  if (droppedLink(run)) return Mishap::DroppedLink;
  if (!run.lostDevice) return Mishap::None;
  if (!run.isFirstToReport) return Mishap::OthersReset;
  return run.outcome.status == Outcome::Status::TimedOut ? Mishap::Stall : Mishap::Reset;
}

}  // namespace

// The end of a campaign must not hide that the target had long stopped answering.
void Recovery::noteIfStoppedWaiting(Clock::time_point since) {
  if (stop_.passed() && Clock::now() - since > kShortestReboot && !health_.absence())
    health_.noteAbsence("it did not answer");
}

Recovered Recovery::attempt(const Errand& errand) {
  using enum Outcome::Status;
  const std::uint64_t resets = target_.gate->resets();
  const bool isHardware = target_.description.hardware;
  endpoint_.noteResets(resets);
  const Clock::time_point start = Clock::now();
  Recovered run{endpoint_.run(errand.job, errand.timeLimit, stop_, errand.confirming)};
  if (didNotStart(run) && isRemote(target_.name)) noteIfStoppedWaiting(start);
  run.lostDevice = run.outcome.status == DeviceLost ||
                   (run.outcome.status == TimedOut && isHardware && !stop_.passed() &&
                    run.outcome.stage.actor == Stage::Actor::Device);
  // Each process has a software device to itself.
  run.isFirstToReport = run.lostDevice && (!isHardware || target_.gate->noteReset(resets));
  if (run.isFirstToReport) health_.noteDeviceLoss();
  return run;
}

Recovered Recovery::run(const Errand& errand) {
  DeviceGate& gate = *target_.gate;
  const bool isHardware = target_.description.hardware;
  if (!isHardware && !isRemote(target_.name)) return attempt(errand);
  const auto attemptInService = [&]() -> Recovered {
    if (health_.isRetired()) return {{Outcome::Status::Unavailable, health_.reason()}};
    return attempt(errand);
  };
  Recovered first;
  bool sawReset = false;
  if (isHardware && errand.confirming) {
    const auto alone = gate.enterAlone();
    first = attemptInService();
  } else {
    const auto together = gate.enterTogether();
    const std::uint64_t resets = gate.resets();
    first = attemptInService();
    // Whatever it gave is void, as a lost device's memory is undefined.
    sawReset = gate.resets() != resets;
  }
  const bool mayComeBack = isRemote(target_.name) || gate.resets() > 0;
  if (!sawReset && !droppedLink(first) && !(didNotStart(first) && mayComeBack)) return first;
  const auto alone = gate.enterAlone();
  return rerunAlone(errand, std::move(first));
}

Recovered Recovery::rerunAlone(const Errand& errand, Recovered first) {
  constexpr int kMostReruns = 8;
  for (int rerun = 0; rerun < kMostReruns; ++rerun) {
    const std::optional<Seconds> absence = awaitReturn();
    if (!absence) return stop_.passed() ? Recovered{{Outcome::Status::Unavailable}} : first;
    Recovered again = attempt({errand.job, errand.timeLimit, true});
    if (didNotStart(again)) continue;
    // A slow or noisy link drops the same long job again and again, but before it begins.
    const bool rebooted = *absence > kShortestReboot;
    if (droppedLink(again) && droppedLink(first) &&
        (rebooted || (wasUnderWay(again) && wasUnderWay(first)))) {
      again.lostDevice = rebooted;
      if (again.lostDevice) health_.noteDeviceLoss();
      return again;
    }
    // One strike says nothing yet.
    if (droppedLink(again) || (again.lostDevice && !first.lostDevice)) {
      first = std::move(again);
      continue;
    }
    again.isProven = again.lostDevice;
    again.survived = mishapOf(first);
    return again;
  }
  return {{Outcome::Status::Unavailable, "it does not stay up for long enough to run a test"}};
}

std::optional<std::string> Recovery::whyStillAway() {
  try {
    // Another device may have taken the number of one that is gone.
    const std::string version = endpoint_.description(stop_).version;
    if (version != target_.description.version)
      return changeOfVersion(target_.description.version, version);
  } catch (const InputError& error) {
    return error.what();
  }
  const Recovered trivial = attempt(trivial_);
  if (trivial.lostDevice || droppedLink(trivial) || didNotStart(trivial))
    return trivial.outcome.message;
  return std::nullopt;
}

std::optional<Seconds> Recovery::awaitReturn() {
  constexpr Seconds kFirstPause{0.1};
  constexpr Seconds kLongestPause{2};
  const Clock::time_point start = Clock::now();
  for (Seconds pause = kFirstPause; !health_.isRetired() && !stop_.passed();
       pause = std::min(2 * pause, kLongestPause)) {
    const std::optional<std::string> why = whyStillAway();
    if (stop_.passed()) break;
    health_.noteAbsence(why ? std::optional(firstLine(printable(*why))) : std::nullopt);
    if (!why) return Clock::now() - start;
    if (Clock::now() - start > reconnectLimit_) {
      health_.retire(fmt::format("it went away, and did not come back in {:g} s: {}",
                                 reconnectLimit_.count(), printable(*why)));
    }
    for (const Deadline paused = stop_.orAfter(pause); !paused.passed() && !health_.isRetired();)
      std::this_thread::sleep_for(kFirstPause);
  }
  noteIfStoppedWaiting(start);
  return std::nullopt;
}

}  // namespace cfgsmith
