#pragma once

#include "generator/method.hpp"
#include "generator/sampler.hpp"

namespace cfgsmith {

inline constexpr BlockId kLargestSketch = 500;

// Keeps the headers of a sampled outline, with their merge blocks and continue targets, and has Z3
// choose the branches: all of them in a small graph, and those of a window of blocks in a large
// one. What is kept folds most of the circuit away. Finding nothing proves nothing.
class Sketching : public Method {
 public:
  // About what one sketch costs.
  static constexpr Work kSketchWork = 30'000;

  Sketching(const Sampler& sampler, const Constraint& constraint, std::uint64_t seed)
      : sampler_(sampler), constraint_(constraint), random_(seed) {}

  Work step(Work allowance, const Deadline& deadline) override;

 private:
  Work solveOne(Random& random, const Deadline& deadline, std::vector<Found>& graphs) const;

  const Sampler& sampler_;
  const Constraint& constraint_;
  Random random_;
  Work lastSketch_ = kSketchWork;
};

}  // namespace cfgsmith
