#include "harness/execution/endpoint.hpp"

#include <fmt/core.h>

namespace cfgsmith {

Outcome memoryOutcome(std::uint64_t memoryLimit) {
  return {Outcome::Status::OutOfMemory,
          fmt::format("It ran out of memory\nThe limit is {} MB.", memoryLimit >> 20)};
}

void Endpoint::noteTime(const Job& job, Seconds time, const Outcome& outcome) {
  lastTime_ = time;
  if (!job.isPack && isRunning() && outcome.status != Outcome::Status::Skipped)
    usualTime_ = usualTime_ == Seconds() ? time : usualTime_ + (time - usualTime_) / 8;
}

}  // namespace cfgsmith
