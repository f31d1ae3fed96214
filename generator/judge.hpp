#pragma once

#include <memory>
#include <mutex>

#include "alloy/constraint.hpp"
#include "solver/simulator.hpp"

namespace cfgsmith {

// A graph in canonical form, with its fingerprint.
struct Found {
  Graph graph;
  std::uint64_t fingerprint = 0;
  alloy::Naming naming;

  static Found of(const Graph& graph);
  // For a graph from the solver, which the checker must agree with.
  static Found confirmed(const Graph& graph, const Constraint& constraint);
};

// Decides candidates of one size against a constraint, by the fastest means that it allows.
class Judge {
 public:
  Judge(BlockId size, Constraint constraint);

  [[nodiscard]] BlockId size() const { return size_; }
  [[nodiscard]] const Constraint& constraint() const { return constraint_; }
  // How many candidates are worth a call.
  [[nodiscard]] std::size_t batchSize() const;

  // Calls accept(index, canonical form), in order, for each that passes and whose fingerprint is
  // not `known`. Returns about the microseconds that proposing and judging them took. Thread-safe.
  std::size_t select(std::span<const Graph> candidates,
                     const std::function<bool(std::uint64_t)>& known,
                     const std::function<void(std::size_t, Found)>& accept) const;

 private:
  [[nodiscard]] const Simulator* simulator() const;

  BlockId size_;
  Constraint constraint_;
  mutable std::once_flag compiled_;
  mutable std::unique_ptr<Simulator> simulator_;
};

}  // namespace cfgsmith
