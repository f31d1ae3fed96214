#pragma once

#include "model/graph.hpp"
#include "spirv/module.hpp"

namespace cfgsmith {

// A compute shader with the graph's blocks and nothing in them, so that only the graph can be at
// fault. Any graph has one. Block i has the id i + 1.
Words skeleton(const Graph& graph, SpirvVersion version = {});

}  // namespace cfgsmith
