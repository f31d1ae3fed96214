#pragma once

#include "generator/judge.hpp"
#include "support/deadline.hpp"
#include "support/random.hpp"

namespace cfgsmith {

inline constexpr BlockId kLargestSketch = 500;

// Keeps the headers of `outline`, with their merge blocks and continue targets, and has Z3 choose
// the branches: all of them in a small graph, and those of a window of blocks in a large one. What
// is kept folds most of the circuit away. Finding nothing proves nothing.
std::vector<Found> solveSketch(const Graph& outline, const Constraint& constraint,
                               std::size_t mostGraphs, Random& random, const Deadline& deadline);

}  // namespace cfgsmith
