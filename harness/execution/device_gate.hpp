#pragma once

#include <atomic>
#include <mutex>
#include <shared_mutex>

namespace cfgsmith {

// Lets tests onto one device together or alone, and counts its resets. A reset ends every test on
// the device, so only one that runs alone can be blamed.
class DeviceGate {
 public:
  [[nodiscard]] std::shared_lock<std::shared_mutex> enterTogether() {
    const std::lock_guard queue(queue_);
    return std::shared_lock(device_);
  }
  [[nodiscard]] std::unique_lock<std::shared_mutex> enterAlone() {
    const std::lock_guard queue(queue_);
    return std::unique_lock(device_);
  }

  [[nodiscard]] std::uint64_t resets() const { return resets_; }
  // For a test that began after `resetsBefore`. Returns whether nobody has reported this one yet.
  bool noteReset(std::uint64_t resetsBefore) {
    return resets_.compare_exchange_strong(resetsBefore, resetsBefore + 1);
  }

 private:
  std::mutex queue_;  // Without it, whoever wants to be alone could wait for ever.
  std::shared_mutex device_;
  std::atomic<std::uint64_t> resets_ = 0;
};

}  // namespace cfgsmith
