#pragma once

#include "generator/judge.hpp"
#include "generator/sampler.hpp"
#include "support/deadline.hpp"

namespace cfgsmith {

inline constexpr BlockId kLargestSketch = 500;

// Keeps the headers of a sampled outline, with their merge blocks and continue targets, and has Z3
// choose the branches: all of them in a small graph, and those of a window of blocks in a large
// one. What is kept folds most of the circuit away. Finding nothing proves nothing.
std::vector<Found> solveSketch(const Sampler& sampler, const Constraint& constraint,
                               std::size_t mostGraphs, Random& random, const Deadline& deadline);

}  // namespace cfgsmith
