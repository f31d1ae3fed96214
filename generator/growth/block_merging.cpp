#include "generator/growth/block_merging.hpp"

#include <numeric>

#include "model/traversal.hpp"

namespace cfgsmith {
namespace {

struct BlockRoles {
  std::uint32_t edgesIn = 0;
  bool isMerge = false;
  bool isContinueTarget = false;
  bool isCase = false;
};

std::vector<BlockRoles> rolesIn(const Graph& graph) {
  std::vector<BlockRoles> roles(graph.size());
  for (const Block& block : graph.blocks) {
    if (block.isHeader()) roles[block.merge].isMerge = true;
    if (block.kind == Kind::Loop) roles[block.continueTarget].isContinueTarget = true;
    for (const BlockId target : block.succ) {
      ++roles[target].edgesIn;
      roles[target].isCase |= block.kind == Kind::Switch && target != block.merge;
    }
  }
  return roles;
}

bool canAbsorbSuccessor(const Graph& graph, const std::vector<BlockRoles>& roles, BlockId id) {
  const Block& block = graph[id];
  if (block.succ.size() != 1 || block.kind == Kind::Switch) return false;
  const BlockId next = block.succ[0];
  if (roles[next].edgesIn != 1) return false;
  if ((roles[id].isMerge || roles[id].isCase) &&
      (roles[next].isMerge || roles[next].isContinueTarget))
    return false;
  return block.kind != Kind::Loop ||
         (!roles[next].isMerge && !graph[next].isHeader() && !graph[next].succ.empty());
}

}  // namespace

Graph withBlocksMerged(Graph graph) {
  std::vector<BlockRoles> roles = rolesIn(graph);
  BlockList heirs(graph.size());
  std::iota(heirs.begin(), heirs.end(), 0);
  for (const BlockId id : reversePostorder(branchEdges(graph), graph.entry)) {
    while (heirs[id] == id && canAbsorbSuccessor(graph, roles, id)) {
      const BlockId next = graph[id].succ[0];
      heirs[next] = id;
      roles[id].isMerge |= roles[next].isMerge;
      roles[id].isContinueTarget |= roles[next].isContinueTarget;
      if (graph[id].isHeader()) {
        graph[id].succ = graph[next].succ;
      } else {
        graph[id] = graph[next];
      }
    }
  }
  for (Block& block : graph.blocks)
    block.forEachReference([&](BlockId& target) { target = heirs[target]; });
  return reordered(graph, structuralOrder(graph));
}

}  // namespace cfgsmith
