#pragma once

#include "model/graph.hpp"
#include "support/random.hpp"

namespace cfgsmith::source {

// A front end's graph for a few `for` loops, nested or one after another, that nothing leaves
// early. Loop optimisers decline nearly all others.
Graph growLoopNest(Random& random);

}  // namespace cfgsmith::source
