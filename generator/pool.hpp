#pragma once

#include "model/graph.hpp"
#include "support/random.hpp"

namespace cfgsmith {

// A bounded, ever-changing sample of the graphs found lately.
class Pool {
 public:
  [[nodiscard]] bool empty() const { return graphs_.empty(); }
  [[nodiscard]] std::size_t size() const { return graphs_.size(); }
  [[nodiscard]] const Graph& pick(Random& random) const { return random.pick(graphs_); }

  void add(const Graph& graph, Random& random) {
    constexpr std::size_t kBlocksKept = 1 << 15;
    if (graphs_.size() * graph.size() < kBlocksKept) {
      graphs_.push_back(graph);
    } else {
      random.pick(graphs_) = graph;
    }
  }

 private:
  std::vector<Graph> graphs_;
};

}  // namespace cfgsmith
