#pragma once

#include "generator/growth/front_end.hpp"
#include "support/random.hpp"

namespace cfgsmith::source {

struct Compiled {
  Body function;
  FrontEnd frontEnd;
  Graph graph;
};

// A random function, to which its front end gives exactly `size` blocks. The graph is clearly valid
// in every version of SPIR-V, and can return.
Compiled growFunction(BlockId size, Random& random);

}  // namespace cfgsmith::source
