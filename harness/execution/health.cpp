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

bool Health::noteResult(bool passed) {
  constexpr std::uint64_t kLongRun = 16;
  if (passed) notPassed_ = 0;
  return !passed && ++notPassed_ % kLongRun == 0;
}

}  // namespace cfgsmith
