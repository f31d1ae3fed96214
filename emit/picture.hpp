#pragma once

#include <string>

#include "model/check.hpp"
#include "spirv/graphs.hpp"

namespace cfgsmith {

struct Annotations {
  std::vector<Failure> failures;
  std::vector<BlockId> expectedPath;
  std::vector<BlockId> actualPath;
  // For a function of a module.
  std::vector<Violation> violations;
  std::vector<std::string> blockNames;
  std::map<BlockId, BlockEnding> endings;
};

// Constructs are nested boxes; merge edges are dashed, continue edges dotted, faults red.
std::string toDot(const Graph& graph, const Annotations& annotations = {});
// Drawn by Graphviz's `dot`, and laid out by it too unless the graph is large or tangled.
// Throws an InputError if that is missing or takes too long.
std::string toSvg(const Graph& graph, const Annotations& annotations = {});

}  // namespace cfgsmith
