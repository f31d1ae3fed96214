// Of all the numberings that a Space admits for one graph, the solver is held to one: blocks are
// queued as their last forward edge is passed, and one block's edges are taken in a fixed order.
#pragma once

#include "solver/symbolic_graph.hpp"

namespace cfgsmith {

Bit isInQueueOrder(const SymbolicGraph& graph);

// The renaming of a canonical graph for which that holds.
Graph inQueueOrder(const Graph& graph);

}  // namespace cfgsmith
