#pragma once

#include "model/graph.hpp"
#include "support/random.hpp"

namespace cfgsmith {

// A bounded, ever-changing sample of the graphs found lately.
class Pool {
 public:
  Pool() = default;
  explicit Pool(std::size_t blocksKept) : blocksKept_(blocksKept) {}

  [[nodiscard]] bool empty() const { return graphs_.empty(); }
  [[nodiscard]] std::size_t size() const { return graphs_.size(); }
  [[nodiscard]] const Graph& pick(Random& random) const { return random.pick(graphs_); }

  void add(const Graph& graph, Random& random) {
    if (graphs_.size() * graph.size() < blocksKept_) {
      graphs_.push_back(graph);
    } else {
      random.pick(graphs_) = graph;
    }
  }

 private:
  std::size_t blocksKept_ = 1 << 15;
  std::vector<Graph> graphs_;
};

}  // namespace cfgsmith
