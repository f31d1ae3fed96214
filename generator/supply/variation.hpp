// How a campaign edits a graph.
#pragma once

#include "alloy/constraint.hpp"
#include "support/random.hpp"

namespace cfgsmith {

// Narrowed to the graphs that a compiler must handle.
Constraint forCompilers(Constraint constraint = {.maxSuccessors = kMaxSuccessors});

// Half the time, edits that stay within the constraint. They lead to the shapes that no source
// language gives.
void varyForCompilers(Graph& graph, const Constraint& within, Random& random);

// Mostly a graph that just misses being valid. Only the edits before that keep to the constraint.
Graph varyForValidators(Graph graph, const Constraint& within, Random& random);

}  // namespace cfgsmith
