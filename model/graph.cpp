#include "model/graph.hpp"

#include <array>

#include "support/error.hpp"

namespace cfgsmith {

std::string_view kindName(Kind kind) {
  constexpr std::array<std::string_view, 4> kNames{"", "loop", "selection", "switch"};
  return kNames[static_cast<std::size_t>(kind)];
}

Graph reordered(const Graph& graph, std::span<const BlockId> order) {
  absl::InlinedVector<BlockId, 64> newId(graph.size(), kNoBlock);
  for (BlockId position = 0; position < order.size(); ++position) newId[order[position]] = position;
  Graph result{newId[graph.entry], {}};
  result.blocks.reserve(order.size());
  for (const BlockId old : order) {
    result.blocks.push_back(graph[old]);
    result.blocks.back().forEachReference([&](BlockId& target) { target = newId[target]; });
  }
  return result;
}

void requireWellFormed(const Graph& graph) {
  if (graph.blocks.empty()) throw InputError("the graph has no blocks");
  if (graph.blocks.size() > kMaxBlocks) {
    throw InputError("the graph has {} blocks; the limit is {}", graph.blocks.size(), kMaxBlocks);
  }
  const BlockId last = graph.size() - 1;
  if (graph.entry > last) {
    throw InputError("the entry is block {}, but the last block is {}", graph.entry, last);
  }
  for (BlockId id = 0; id <= last; ++id) {
    const Block& block = graph[id];
    if (block.succ.size() > kMaxSuccessors) {
      throw InputError("block {} has {} successors; the limit is {}", id, block.succ.size(),
                       kMaxSuccessors);
    }
    for (std::size_t edge = 0; edge < block.structuralDegree(); ++edge) {
      if (const BlockId target = block.structuralEdge(edge); target > last) {
        throw InputError("block {} names block {}, but the last block is {}", id, target, last);
      }
    }
  }
}

}  // namespace cfgsmith
