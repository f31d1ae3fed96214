#include "harness/execution/health.hpp"

#include <fmt/core.h>

namespace cfgsmith {

void Health::retire(const std::string& reason) {
  const std::lock_guard lock(mutex_);
  if (!retired_.exchange(true)) reason_ = reason;
}

std::string Health::reason() const {
  const std::lock_guard lock(mutex_);
  return reason_;
}

void Health::noteDeviceLoss() {
  if (++losses_ < lossesToRetire) return;
  retire(fmt::format("it was retired after losing or hanging its device {}",
                     lossesToRetire == 1 ? "once" : fmt::format("{} times", lossesToRetire)));
}

void Health::noteAbsence(const std::optional<std::string>& why) {
  const std::lock_guard lock(mutex_);
  if (why.has_value() != absence_.has_value())
    onNews(why ? fmt::format("is away ({}); waiting for it.", *why) : "is back.");
  absence_ = why;
}

std::optional<std::string> Health::absence() const {
  const std::lock_guard lock(mutex_);
  return absence_;
}

bool Health::noteResult(bool passed) {
  constexpr std::uint64_t kLongRun = 16;
  if (passed) notPassed_ = 0;
  return !passed && ++notPassed_ % kLongRun == 0;
}

}  // namespace cfgsmith
