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
  using Goal = std::function<Bit(Encoding&)>;

  // With `excludesReorderings` it pays for the variables that excludeReorderings() needs.
  GraphSolver(const Space& space, const Goal& goal, std::uint64_t seed,
              bool excludesReorderings = false);

  // Unsatisfiable is a proof that the space holds no graph besides those excluded.
  Answer solve(unsigned conflictLimit, const Deadline& deadline);
  // The same, but it first tries a few random choices, so that answers differ widely.
  Answer solveAtRandom(unsigned conflictLimit, const Deadline& deadline);
  // After Satisfiable.
  [[nodiscard]] Graph graph() const;

  // Excludes the graph as it is numbered.
  void exclude(const Graph& graph);
  // Also excludes whatever differs from it only in the order of successors, or in which
  // selections are switches.
  void excludeReorderings(const Graph& graph);

 private:
  void addCountVariables();
  void forbid(const std::vector<Bit>& together);
  void appendEndOfSuccessors(BlockId id, const Block& block, std::vector<Bit>& together) const;

  // Z3 needs over a kilobyte for each.
  static constexpr std::size_t kMaxGates = 2'500'000;

  Circuit circuit_{kMaxGates};
  Encoding encoding_;
  SatSolver solver_;
  Random random_;
  std::vector<std::vector<SymbolicSet>> listedMoreThan_;  // By block, then by number of times.
  absl::flat_hash_set<std::vector<std::uint32_t>> forbidden_;
};

}  // namespace cfgsmith
