#pragma once

#include <map>

#include "model/graph.hpp"
#include "spirv/listing.hpp"

namespace cfgsmith {

// A rule that a function breaks in the way that it is written, which its graph cannot show.
struct Violation {
  enum class Gravity : std::uint8_t {
    Unclear,
    Broken,     // By the specification. The model has nothing to say.
    Malformed,  // By either rule set, since the model takes the form of blocks for granted.
    Shapeless,  // Malformed so that no graph stands for the function.
  };

  std::string_view rule;
  Gravity gravity;
  std::vector<BlockId> blocks;
  std::string sentence;
};

// What a block's terminator says beyond its successors.
struct BlockEnding {
  std::string_view exit;           // The instruction that leaves the function, unless by returning.
  std::vector<std::string> cases;  // For each successor of a switch, `default` or as in `case 7`.
};

struct FunctionGraph {
  Graph graph;  // Blocks are numbered as they are laid out.
  std::string name;
  Words labels;                         // Each block's id.
  std::vector<std::string> blockNames;  // As the file has them.
  std::map<BlockId, BlockEnding> endings;
  bool isEntryPoint = false;
  std::vector<std::pair<BlockId, std::uint32_t>> calls;  // Each with its callee's index.
  std::vector<Violation> violations;                     // The first of each rule.

  // Why the graph is only a guess at what was meant, if it is.
  [[nodiscard]] const Violation* shapeless() const;
  void report(Violation violation);
};

// One for each function that is not imported. Throws an InputError for what is not a whole shader
// module.
std::vector<FunctionGraph> graphsOf(const Listing& listing);
inline std::vector<FunctionGraph> graphsOf(const Words& module) {
  return graphsOf(Listing{module});
}

}  // namespace cfgsmith
