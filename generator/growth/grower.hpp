#pragma once

#include "generator/growth/policy.hpp"

namespace cfgsmith {

// A fully reachable graph of exactly `size` blocks that is nearly always valid. Its entry is block
// 0, and its last block is a return that no construct holds.
Graph grow(BlockId size, const Policy& policy, Random& random);

}  // namespace cfgsmith
