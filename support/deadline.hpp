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

// A moment by which work must stop. The default one never comes.
class Deadline {
 public:
  Deadline() = default;
  explicit Deadline(Seconds fromNow) : length_(fromNow) {}

  // The same, but over at once when `stop` is set, which must outlive it.
  [[nodiscard]] Deadline orWhen(const std::atomic<bool>& stop) const {
    Deadline result = *this;
    result.stop_ = &stop;
    return result;
  }
  // Whichever comes first: this, or `length` from now.
  [[nodiscard]] Deadline orAfter(Seconds length) const {
    Deadline result(std::min(length, left()));
    result.stop_ = stop_;
    return result;
  }

  [[nodiscard]] bool passed() const { return left().count() <= 0; }

  // Capped at what poll() and Z3 accept.
  [[nodiscard]] int millisecondsLeft() const {
    return static_cast<int>(std::clamp(left().count() * 1000 + 1, 0.0, 2e9));
  }

 private:
  [[nodiscard]] Seconds left() const {
    return stop_ != nullptr && *stop_ ? Seconds(0) : length_ - Seconds(Clock::now() - start_);
  }

  Clock::time_point start_ = Clock::now();
  Seconds length_ = Seconds::max();
  const std::atomic<bool>* stop_ = nullptr;
};

}  // namespace cfgsmith
