#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>
#include <string>

namespace cfgsmith {

inline constexpr int kDefaultDeviceLosses = 3;

// Whether a target is still fit to be tested, as all the threads of a campaign know it.
class Health {
 public:
  // It gets no more tests. The first reason stands.
  void retire(const std::string& reason);
  [[nodiscard]] bool isRetired() const { return retired_; }
  [[nodiscard]] std::string reason() const;

  void noteDeviceLoss();
  // Why it cannot be reached just now, or nothing once it is back.
  void noteAbsence(const std::optional<std::string>& why);
  [[nodiscard]] std::optional<std::string> absence() const;
  // Returns whether so many tests in a row have not passed that the target is in doubt.
  bool noteResult(bool passed);
  [[nodiscard]] bool lastPassed() const { return notPassed_ == 0; }

  int lossesToRetire = kDefaultDeviceLosses;
  std::function<void(const std::string&)> onNews = [](const std::string&) {};

 private:
  std::atomic<bool> retired_ = false;
  std::atomic<int> losses_ = 0;
  std::atomic<std::uint64_t> notPassed_ = 0;
  mutable std::mutex mutex_;
  std::string reason_;
  std::optional<std::string> absence_;
};

}  // namespace cfgsmith
