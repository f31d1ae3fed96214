#pragma once

#include <absl/container/flat_hash_set.h>

#include <functional>

#include "solver/encoding.hpp"
#include "solver/sat_solver.hpp"
#include "support/random.hpp"

namespace cfgsmith {

// Finds graphs of a space that meet a goal, one after another.
class GraphSolver {
 public:
  // Z3 needs over a kilobyte for each.
  static constexpr std::size_t kMaxGates = 2'500'000;

  using Goal = std::function<Bit(Encoding&)>;

  // Throws CircuitTooLarge.
  GraphSolver(const Space& space, const Goal& goal, std::uint64_t seed);

  // Unsatisfiable is a proof that the space holds no graph besides those excluded.
  Answer solve(Work allowance, const Deadline& deadline);
  // The same, but it first tries a few random choices, so that answers differ widely.
  Answer solveAtRandom(Work allowance, const Deadline& deadline);
  // After Satisfiable.
  [[nodiscard]] Graph graph() const;

  [[nodiscard]] Work work() const { return solver_.work(); }

  // Excludes the graph as it is numbered.
  void exclude(const Graph& graph);
  // Also excludes whatever differs from it only in the order of successors, or in which
  // selections are switches.
  void excludeReorderings(const Graph& graph);

 private:
  void forbid(const std::vector<Bit>& together);

  Circuit circuit_{kMaxGates};
  Encoding encoding_;
  SatSolver solver_;
  Random random_;
  absl::flat_hash_set<std::vector<std::uint32_t>> forbidden_;
};

}  // namespace cfgsmith
