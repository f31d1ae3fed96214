#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>

namespace cfgsmith {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

inline double secondsSince(Clock::time_point start) {
  return Seconds(Clock::now() - start).count();
}

// Such as Ctrl-C. A signal handler may make it.
class StopRequest {
 public:
  void make() {
    Clock::time_point never = kNever;
    madeAt_.compare_exchange_strong(never, Clock::now());
  }
  [[nodiscard]] bool wasMade(Seconds atLeastAgo = {}) const {
    const Clock::time_point madeAt = madeAt_;
    return madeAt != kNever && Clock::now() - madeAt >= atLeastAgo;
  }

 private:
  static constexpr Clock::time_point kNever = Clock::time_point::max();
  std::atomic<Clock::time_point> madeAt_ = kNever;
};

// A moment by which work must stop. The default one never comes.
class Deadline {
 public:
  Deadline() = default;
  explicit Deadline(Seconds fromNow) : length_(fromNow) {}

  // The same, but over `grace` after `stop` is made, which must outlive it.
  [[nodiscard]] Deadline orWhen(const StopRequest& stop, Seconds grace = {}) const {
    Deadline result = *this;
    result.stop_ = &stop;
    result.grace_ = grace;
    return result;
  }
  // Whichever comes first: this, or `length` from now.
  [[nodiscard]] Deadline orAfter(Seconds length) const {
    Deadline result = *this;
    result.length_ = std::min(length_, Seconds(Clock::now() - start_) + length);
    return result;
  }

  [[nodiscard]] bool passed() const { return left().count() <= 0; }

  // Capped at what Z3 accepts.
  [[nodiscard]] int millisecondsLeft() const {
    return static_cast<int>(std::clamp(left().count() * 1000 + 1, 0.0, 2e9));
  }

 private:
  [[nodiscard]] Seconds left() const {
    return stop_ != nullptr && stop_->wasMade(grace_) ? Seconds(0)
                                                      : length_ - Seconds(Clock::now() - start_);
  }

  Clock::time_point start_ = Clock::now();
  Seconds length_ = Seconds::max();
  const StopRequest* stop_ = nullptr;
  Seconds grace_{};
};

}  // namespace cfgsmith
