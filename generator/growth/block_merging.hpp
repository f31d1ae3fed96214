#pragma once

#include "model/graph.hpp"

namespace cfgsmith {

// Joins each block to a successor that nothing else branches to, where the structure allows, as
// spirv-opt does. It takes and gives a valid, fully reachable graph in canonical form.
Graph withBlocksMerged(Graph graph);

}  // namespace cfgsmith
