#include <fmt/core.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <future>
#include <map>
#include <mutex>

#include "generator/census.hpp"
#include "generator/supply/graph_supply.hpp"
#include "generator/supply/size_mix.hpp"

namespace cfgsmith {
namespace {

// Enough for every graph of most constraints that have few.
constexpr std::size_t kBlocksKeptForReuse = 1 << 20;

class SearchedSupply : public GraphSupply {
 public:
  explicit SearchedSupply(GraphSearch search) : search_(std::move(search)) {}

  Stock stock(const CaseRange& cases, const Deadline& deadline,
              const std::function<void()>& whileWaiting) override {
    constexpr Seconds kPause(0.05);
    if (searching_.valid()) searching_.wait();
    const bool hadGraphs = !found_.empty();
    // Neither Z3 nor a formula can be stopped at every moment, so the time is kept from outside.
    searching_ = std::async(std::launch::async, [=, this] {
      tbb::task_arena threads(std::min(search_.jobs, tbb::info::default_concurrency()));
      return threads.execute([&] { return graphsFor(cases, deadline); });
    });
    while (searching_.wait_for(kPause) != std::future_status::ready && !deadline.passed())
      whileWaiting();
    if (deadline.passed()) {
      if (hadGraphs) return {};
      return {0, "it was stopped before any was found, which does not show that there is none"};
    }
    if (std::vector<Graph> graphs = searching_.get(); !graphs.empty()) {
      const std::lock_guard lock(mutex_);
      for (std::size_t next = 0; next < graphs.size(); ++next)
        stocked_[cases.first + next * cases.stride] = std::move(graphs[next]);
      return {graphs.size()};
    }
    if (mix_->gaveUp()) return {0, "the search gave up, at a size too large to decide"};
    return {0, fmt::format("no such graph of {} blocks exists (proved)",
                           search_.blocks ? std::to_string(*search_.blocks)
                                          : fmt::format("1 to {}", kLargestCensus))};
  }

  void release(std::uint64_t firstNeeded) override {
    const std::lock_guard lock(mutex_);
    stocked_.erase(stocked_.begin(), stocked_.lower_bound(firstNeeded));
  }

  bool isFixed(std::uint64_t /*index*/) const override { return true; }

  Offer offer(std::uint64_t index, Audience /*audience*/, Random& /*random*/) const override {
    const std::lock_guard lock(mutex_);
    return Offer::only({{stocked_.at(index)}});
  }

 private:
  std::vector<Graph> graphsFor(const CaseRange& cases, const Deadline& deadline) {
    // Going by the first case gives each shard, and each resumed run, a stream of its own.
    Random random(~search_.seed, cases.first);
    if (!mix_) {
      mix_.emplace(search_.blocks.value_or(1), search_.blocks.value_or(kLargestCensus),
                   search_.constraint, Search{random.next(), search_.engine});
    }
    std::vector<Graph> graphs = mix_->take(cases.count, deadline);
    while (graphs.empty() && found_.empty() && !mix_->hasEnded() && !deadline.passed())
      graphs = mix_->take(cases.count, deadline);
    for (const Graph& graph : graphs) found_.add(graph, random);
    if (!graphs.empty() || found_.empty()) return graphs;
    while (graphs.size() < cases.count) graphs.push_back(found_.pick(random));
    return graphs;
  }

  GraphSearch search_;
  std::optional<SizeMix> mix_;
  Pool found_{kBlocksKeptForReuse};
  mutable std::mutex mutex_;
  std::map<std::uint64_t, Graph> stocked_;     // By the index of the case.
  std::future<std::vector<Graph>> searching_;  // Last, as it must end before the rest is destroyed.
};

}  // namespace

std::unique_ptr<GraphSupply> searchedGraphs(GraphSearch search) {
  return std::make_unique<SearchedSupply>(std::move(search));
}

}  // namespace cfgsmith
