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
                "Megabytes for a worker and all that it starts (default: 2048)");
  }

  [[nodiscard]] Seconds time() const {
    if (time_ == Seconds()) throw InputError("--timeout must be more than 0");
    return time_.value_or(kDefaultTimeLimit);
  }
  [[nodiscard]] std::uint64_t memory() const { return megabytes_ << 20; }

 private:
  std::optional<Seconds> time_;
  std::uint64_t megabytes_ = kDefaultMemoryLimit >> 20;
};

}  // namespace cfgsmith::cli
