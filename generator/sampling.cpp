#include "generator/sampling.hpp"

#include <tbb/parallel_for.h>

namespace cfgsmith {

Work Sampling::step(Work allowance, const Deadline& deadline) {
  constexpr std::size_t kFirstBatch = 8;
  const std::size_t wanted = tried_ == 0 ? kFirstBatch : 1 + allowance * tried_ / (1 + spent_);
  const std::size_t batch = std::min(wanted, judge_.batchSize());
  tasks_.assign(tried_ == 0 ? 1 : wanted / batch, {});
  const std::uint64_t seed = random_.next();
  tbb::parallel_for(std::size_t{0}, tasks_.size(), [&](std::size_t index) {
    if (deadline.passed()) return;
    Random random(seed, index);
    Task& task = tasks_[index];
    std::vector<Graph> candidates(batch);
    for (Graph& candidate : candidates) {
      candidate = sampler_.propose(task.ways.emplace_back(sampler_.chooseWay(random)), random);
    }
    task.work = judge_.select(candidates, std::bind_front(&SeenSet::contains, &seen_),
                              [&](std::size_t which, Found graph) {
                                task.accepted.emplace_back(task.ways[which], std::move(graph));
                              });
  });
  Work work = 0;
  for (const Task& task : tasks_) work += task.work;
  // The latest steps say most about the next.
  tried_ = tried_ / 2 + tasks_.size() * batch;
  spent_ = spent_ / 2 + work;
  return work;
}

void Sampling::deliver(const Admit& admit) {
  for (Task& task : tasks_) {
    for (const Sampler::Way way : task.ways) sampler_.record(way, 1, 0);
    for (auto& [way, graph] : task.accepted) sampler_.record(way, 0, admit(graph) ? 1 : 0);
  }
  tasks_.clear();
}

}  // namespace cfgsmith
