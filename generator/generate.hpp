#pragma once

#include <functional>
#include <limits>

#include "generator/generator.hpp"

namespace cfgsmith {

struct Order {
  BlockId fewestBlocks = 1;
  BlockId mostBlocks = 1;
  Search search;
  std::uint64_t count = std::numeric_limits<std::uint64_t>::max();
  Deadline deadline;
  std::function<void(BlockId size)> onProved;  // That every graph of a size has been delivered.
};

struct Delivery {
  enum class End : std::uint8_t { Enough, Exhausted, OutOfTime, Stuck };

  std::uint64_t count = 0;
  End end = End::Enough;
};

// Passes batches of distinct graphs to `sink` until the order is met. Sizes run side by side.
Delivery generate(const Constraint& constraint, const Order& order,
                  const std::function<void(std::span<const Found>)>& sink);

// The first `count` graphs of one size, or all of them if there are fewer.
std::vector<Graph> generate(const Constraint& constraint, BlockId size, std::uint64_t count,
                            const Search& search = {});

}  // namespace cfgsmith
