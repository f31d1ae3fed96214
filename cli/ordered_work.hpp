#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <thread>
#include <utility>
#include <vector>

#include "support/deadline.hpp"

namespace cfgsmith::cli {

// Does tasks side by side, a batch at a time, and then calls what each returned, or throws what it
// threw, in order and on the caller's thread. No other thread is alive by then, as there would be
// with a pool, so a delivery can put off signals.
class OrderedWork {
 public:
  using Delivery = std::function<void()>;

  explicit OrderedWork(std::size_t threads) : threads_(threads) {}

  // The size of the task's graph stands for the memory that its result holds.
  template <class Task>
  void add(std::size_t blocks, Task task) {
    tasks_.emplace_back(std::move(task));
    blocks_ += blocks;
    if (tasks_.size() >= kMostTasks || blocks_ >= kMostBlocks || due_.passed()) finish();
  }

  void finish() {
    std::vector<std::packaged_task<Delivery()>> tasks = std::exchange(tasks_, {});
    blocks_ = 0;
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
      for (std::size_t index = next++; index < tasks.size(); index = next++) tasks[index]();
    };
    std::vector<std::jthread> others;
    while (others.size() + 1 < std::min(threads_, tasks.size())) others.emplace_back(work);
    work();
    others.clear();
    for (auto& task : tasks) task.get_future().get()();
    due_ = Deadline(kLongestWait);
  }

 private:
  static constexpr std::size_t kMostTasks = 512;
  static constexpr std::size_t kMostBlocks = 20'000;
  // Graphs that trickle in do not wait for a full batch.
  static constexpr Seconds kLongestWait{0.2};

  std::size_t threads_;
  std::vector<std::packaged_task<Delivery()>> tasks_;
  std::size_t blocks_ = 0;
  Deadline due_{kLongestWait};
};

}  // namespace cfgsmith::cli
