// Runs jobs on a target whose device may be reset, or whose link may drop, for any reason at all.
#pragma once

#include "harness/execution/discovery.hpp"

namespace cfgsmith {

struct Errand {
  const Job& job;
  Seconds timeLimit;
  bool confirming = false;
};

struct Recovered {
  enum class Mishap : std::uint8_t {
    None,
    OthersReset,  // Another job reported it first.
    Reset,
    Stall,
    DroppedLink,
  };

  Outcome outcome;
  Mishap survived = Mishap::None;  // The job was interrupted by this, and the outcome is a rerun's.
  bool isFirstToReport = false;    // Of the jobs that lost the device in one reset.
  bool lostDevice = false;
  // It lost the device twice, the second time alone and just after a trivial job had not.
  bool isProven = false;
};

class Recovery {
 public:
  // `trivial` shows when the target is back.
  Recovery(Endpoint& endpoint, const TargetInfo& target, Errand trivial, Seconds reconnectLimit,
           const Deadline& stop)
      : endpoint_(endpoint),
        target_(target),
        health_(*target.health),
        trivial_(trivial),
        reconnectLimit_(reconnectLimit),
        stop_(stop) {}

  // After a reset or a dropped link, it waits for the target and runs the job again alone. A
  // target that does not come back is retired.
  Recovered run(const Errand& errand);

 private:
  Recovered attempt(const Errand& errand);
  Recovered rerunAlone(const Errand& errand, Recovered first);
  // Returns how long that took, or nothing if it did not come back.
  std::optional<Seconds> awaitReturn();
  std::optional<std::string> whyStillAway();
  void noteIfStoppedWaiting(Clock::time_point since);

  Endpoint& endpoint_;
  const TargetInfo& target_;
  Health& health_;
  Errand trivial_;
  Seconds reconnectLimit_;
  const Deadline& stop_;
};

}  // namespace cfgsmith
