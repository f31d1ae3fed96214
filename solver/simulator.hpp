#pragma once

#include <bitset>

#include "solver/graph_solver.hpp"

namespace cfgsmith {

// Evaluates a goal's circuit on many graphs at once, one graph per bit of each wire.
class Simulator {
 public:
  static constexpr std::size_t kLanes = 256;
  using Lanes = std::bitset<kLanes>;

  Simulator(BlockId size, std::size_t maxSuccessors, const GraphSolver::Goal& goal);

  // At most kLanes canonical graphs, within the size and successors given. Thread-safe.
  [[nodiscard]] Lanes run(std::span<const Graph> graphs) const;
  [[nodiscard]] std::size_t stepCount() const { return steps_.size(); }

 private:
  struct Step {
    std::uint32_t left;  // Twice a wire's index, plus one if negated.
    std::uint32_t right;
    std::uint32_t result;
  };

  Circuit circuit_;
  Encoding encoding_;
  std::vector<Step> steps_;
  std::vector<std::uint32_t> wireOfGate_;
  std::uint32_t wireCount_ = 1;
  std::uint32_t output_ = 0;
};

}  // namespace cfgsmith
