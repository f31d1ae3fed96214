#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <thread>
#include <utility>
#include <vector>

#include "support/deadline.hpp"
#include "support/deferred_signals.hpp"

namespace cfgsmith::cli {

// Does tasks side by side, a batch at a time. While the next batch runs, it calls what each
// returned, or throws what it threw, in order and on the caller's thread. The other threads take no
// signals, so a delivery can put them off.
class OrderedWork {
 public:
  using Delivery = std::function<void()>;

  explicit OrderedWork(std::size_t threads) : threads_(threads) {}

  // The size of the task's graph stands for the memory that its result holds.
  template <class Task>
  void add(std::size_t blocks, Task task) {
    tasks_.emplace_back(std::move(task));
    blocks_ += blocks;
    if (due_.passed()) finish();
    if (tasks_.size() >= kMostTasks || blocks_ >= kMostBlocks) runBatch();
  }

  void finish() {
    runBatch();
    deliver();
  }

 private:
  using Batch = std::vector<std::packaged_task<Delivery()>>;

  void deliver() {
    for (auto& task : std::exchange(done_, {})) task.get_future().get()();
  }

  void runBatch() {
    Batch tasks = std::exchange(tasks_, {});
    blocks_ = 0;
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
      for (std::size_t index = next++; index < tasks.size(); index = next++) tasks[index]();
    };
    std::vector<std::jthread> others;
    {
      const DeferredSignals inherited;
      while (others.size() + 1 < std::min(threads_, tasks.size())) others.emplace_back(work);
    }
    deliver();
    work();
    others.clear();
    done_ = std::move(tasks);
    due_ = Deadline(kLongestWait);
  }

  static constexpr std::size_t kMostTasks = 256;
  static constexpr std::size_t kMostBlocks = 20'000;
  // Graphs that trickle in do not wait for a full batch.
  static constexpr Seconds kLongestWait{0.2};

  std::size_t threads_;
  Batch tasks_;
  Batch done_;
  std::size_t blocks_ = 0;
  Deadline due_{kLongestWait};
};

}  // namespace cfgsmith::cli
