#pragma once

#include "model/graph.hpp"
#include "spirv/module.hpp"

namespace cfgsmith {

struct FunctionGraph {
  Graph graph;  // Blocks are numbered as they are laid out.
  std::string name;
  Words labels;  // Each block's id.
};

// One graph for each function with a body. Throws an InputError for what no graph can stand for.
std::vector<FunctionGraph> graphsOf(const Words& module);

}  // namespace cfgsmith
