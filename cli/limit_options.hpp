#pragma once

#include "cli/options.hpp"
#include "harness/oracle/oracle.hpp"
#include "support/error.hpp"

namespace cfgsmith::cli {

// What a target may take for one test.
class LimitOptions {
 public:
  void declare(Options& options) {
    options
        .duration("--timeout", time_,
                  "For one ordinary test; a hang must outlast four of these (default: 2s)")
        .number("--memory", megabytes_, 64, 1 << 24,
                "Megabytes for a worker and all that it starts (default: 2048)")
        .duration("--reconnect", reconnect_,
                  "Wait this long for a reset device or a dropped link to come back (default: 2m)");
  }

  [[nodiscard]] Seconds time() const {
    if (time_ == Seconds()) throw InputError("--timeout must be more than 0");
    return time_.value_or(kDefaultTimeLimit);
  }
  [[nodiscard]] WorkerSetup workerSetup() const {
    return {.memoryLimit = megabytes_ << 20,
            .reconnectLimit = reconnect_.value_or(kDefaultReconnectLimit)};
  }

 private:
  std::optional<Seconds> reconnect_;
  std::optional<Seconds> time_;
  std::uint64_t megabytes_ = kDefaultMemoryLimit >> 20;
};

}  // namespace cfgsmith::cli
