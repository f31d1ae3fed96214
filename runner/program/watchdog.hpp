#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "runner/program/system.hpp"
#include "runner/text_lines.hpp"

namespace cfgsmith::runner {

// Ends the process when its time is up. Only the runner can, as the link may be dead.
class Watchdog {
 public:
  // It must never be destroyed.
  explicit Watchdog(std::chrono::milliseconds time) {
    allow(time);
    std::thread([this] { watch(); }).detach();
  }

  // From now, in place of the time before. It never returns if that has run out.
  void allow(std::chrono::milliseconds time) {
    const std::lock_guard lock(mutex_);
    end_ = std::chrono::steady_clock::now() + time;
    changed_.notify_one();
  }

 private:
  void watch() {
    constexpr int kStatus = 124;
    std::unique_lock lock(mutex_);
    while (std::chrono::steady_clock::now() < end_) changed_.wait_until(lock, end_);
    // The notice may block for ever.
    std::thread([] {
      std::this_thread::sleep_for(std::chrono::seconds(1));
      endProcess(kStatus);
    }).detach();
    sendText(std::string(kTimeoutNotice) + "\n");
    endProcess(kStatus);
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::chrono::steady_clock::time_point end_;
};

}  // namespace cfgsmith::runner
