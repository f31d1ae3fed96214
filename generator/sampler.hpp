#pragma once

#include "alloy/constraint.hpp"
#include "generator/growth/policy.hpp"
#include "generator/pool.hpp"

namespace cfgsmith {

Style styleFor(const Constraint& constraint);

// Proposes candidates of one size in several ways, and favours the ways that pay.
class Sampler {
 public:
  enum Way : std::uint8_t { Grow, GrowAndEdit, EditFound, ResizeCore, kWays };

  Sampler(BlockId size, const Style& style) : size_(size), style_(style) {}

  Pool found;  // Graphs that met the constraint.
  Pool cores;  // Graphs, perhaps of another size, that met it or one like it.

  // Both are thread-safe.
  [[nodiscard]] Way chooseWay(Random& random) const;
  [[nodiscard]] Graph propose(Way way, Random& random) const;

  void record(Way way, std::size_t tried, std::size_t paid);

 private:
  [[nodiscard]] Graph grown(Random& random) const;
  [[nodiscard]] Graph resized(Random& random) const;

  BlockId size_;
  Style style_;
  std::array<std::size_t, kWays> tried_{};
  std::array<std::size_t, kWays> paid_{};
};

}  // namespace cfgsmith
