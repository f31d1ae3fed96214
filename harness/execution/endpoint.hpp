#pragma once

#include <filesystem>

#include "emit/test.hpp"
#include "runner/protocol.hpp"
#include "support/deadline.hpp"

namespace cfgsmith {

inline constexpr std::uint64_t kDefaultMemoryLimit = std::uint64_t{2} << 30;
inline constexpr Seconds kDefaultReconnectLimit{120};
inline constexpr Seconds kStartLimit{60};

struct WorkerSetup {
  // It serves when run as `program worker TARGET FOLDER`.
  std::filesystem::path program = "/proc/self/exe";
  std::filesystem::path scratchParent = std::filesystem::temp_directory_path();
  std::uint64_t memoryLimit = kDefaultMemoryLimit;  // For a worker and all that it starts.
  Seconds reconnectLimit = kDefaultReconnectLimit;  // For a device or a link to come back.
};

// What one process of a target has done. Drivers leak, so none lives long, which also bounds this.
struct ProcessHistory {
  [[nodiscard]] bool isWornOut(std::uint64_t residentBytes, std::uint64_t memoryLimit) const {
    constexpr double kLifetimeSeconds = 30;
    constexpr std::size_t kMostBytesOfJobs = 8 << 20;
    return secondsSince(started) > kLifetimeSeconds || bytesOfJobs > kMostBytesOfJobs ||
           (finished.size() > 1 && residentBytes > memoryLimit / 2);
  }

  Clock::time_point started = Clock::now();
  std::vector<Job> finished;
  std::size_t bytesOfJobs = 0;
};

// Whether the process that gave this answer is of no more use.
inline bool endsProcess(const Outcome& outcome) {
  using enum Outcome::Status;
  return outcome.status == DeviceLost || outcome.status == Unavailable || outcome.status == Killed;
}

inline Outcome timeoutOutcome() { return {Outcome::Status::TimedOut, "It did not finish in time"}; }
Outcome memoryOutcome(std::uint64_t memoryLimit);

// A target in a process of its own, here or elsewhere, which is started again whenever it crashes
// or hangs.
class Endpoint {
 public:
  virtual ~Endpoint() = default;

  // Starts a fresh process. Throws an InputError if the target cannot be set up.
  virtual Description description(const Deadline& stop = {}) = 0;
  // While `confirming`, the process takes nobody else's jobs, and a crash tells more.
  virtual Outcome run(const Job& job, Seconds timeLimit, const Deadline& stop = {},
                      bool confirming = false) = 0;

  // Whether the process outlived the last job.
  [[nodiscard]] virtual bool isRunning() const = 0;
  // The next confirming job gets a fresh process.
  virtual void restart() = 0;
  // No job goes to a process that was started before this many resets of its device.
  virtual void noteResets(std::uint64_t resets) = 0;
  // The jobs that the process had finished, if the last one was the end of it.
  virtual std::vector<Job> takeJobsBeforeDeath() = 0;

  // Of the last job, and a moving average over the single tests that it finished.
  [[nodiscard]] Seconds lastTime() const { return lastTime_; }
  [[nodiscard]] Seconds usualTime() const { return usualTime_; }

 protected:
  void noteTime(const Job& job, Seconds time, const Outcome& outcome);

 private:
  Seconds lastTime_{};
  Seconds usualTime_{};
};

}  // namespace cfgsmith
