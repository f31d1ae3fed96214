#include "harness/reduce/shrink.hpp"

#include <absl/container/flat_hash_set.h>

#include "generator/edits.hpp"
#include "model/canonical.hpp"
#include "model/traversal.hpp"

namespace cfgsmith {
namespace {

Shrunk inOrder(const Shrunk& whole, BlockList order) {
  Graph graph = reordered(whole.graph, order);
  for (BlockId& block : order) block = whole.origins[block];
  return {std::move(graph), std::move(order)};
}

Shrunk reachablePart(const Shrunk& whole) { return inOrder(whole, structuralOrder(whole.graph)); }

// Calls offer(graph, the block that was removed) for each way to simplify one block.
template <class Offer>
void shrinkAt(const Graph& graph, BlockId id, Offer offer) {
  const Block& block = graph[id];
  const auto replacing = [&](Block replacement) {
    Graph changed = graph;
    changed[id] = std::move(replacement);
    offer(changed, kNoBlock);
  };
  const auto removing = [&](Graph changed, BlockId gone, BlockId heir) {
    if (gone == heir) return;
    removeBlock(changed, gone, heir);
    offer(changed, gone);
  };
  replacing({});
  // A return that nothing names has no neighbour to give way to.
  if (block.structuralDegree() == 0) removing(graph, id, graph.entry);
  for (std::size_t edge = 0; edge < std::min<std::size_t>(block.structuralDegree(), 8); ++edge) {
    const BlockId next = block.structuralEdge(edge);
    replacing({Kind::Plain, {next}});
    removing(graph, id, next);
    // The block takes over its successor's work, and keeps its own roles.
    Graph fused = graph;
    fused[id] = graph[next];
    removing(fused, next, id);
  }
  for (std::size_t slot = 0; slot < std::min<std::size_t>(block.succ.size(), 8); ++slot) {
    Block narrower = block;
    narrower.succ.erase(narrower.succ.begin() + slot);
    replacing(narrower);
    if (!block.isHeader()) continue;
    narrower = block;
    narrower.succ[slot] = block.merge;
    replacing(narrower);
  }
  if (block.isHeader()) replacing({Kind::Plain, block.succ});
  if (block.kind == Kind::Switch) replacing({Kind::Selection, block.succ, block.merge});
  if (block.kind == Kind::Loop) {
    // The body runs once: the back edge goes to the merge block.
    Graph once = graph;
    for (BlockId later = id; later < graph.size(); ++later)
      std::ranges::replace(once[later].succ, id, block.merge);
    once[id] = {Kind::Plain,
                {once[id].succ.begin(), once[id].succ.begin() + (block.succ.empty() ? 0 : 1)}};
    offer(once, kNoBlock);
  }
  // Only what starts here, with whatever lies outside it turned into a return.
  Graph inner = graph;
  inner.entry = inner.size();
  inner.blocks.push_back({Kind::Plain, {id}});
  offer(inner, kNoBlock);
  if (block.isHeader()) {
    inner[block.merge] = {};
    offer(inner, kNoBlock);
    // Or with every way out of it leading to its merge block. A construct's blocks lie together.
    for (BlockId within = id; within < block.merge; ++within) {
      const auto leaves = [&](BlockId to) { return to < id || to > block.merge; };
      std::ranges::replace_if(inner[within].succ, leaves, block.merge);
    }
    offer(inner, kNoBlock);
  }
  // A fork that relied on the construct around it becomes a selection of its own.
  if (block.succ.size() != 2 || block.kind > Kind::Loop) return;
  for (const BlockId merge : block.succ) {
    Graph alone = inner;
    alone[merge] = {};
    alone[id] = {Kind::Selection, block.succ, merge};
    offer(alone, kNoBlock);
  }
}

// What reduction makes smaller: blocks first, then headers and edges.
std::uint64_t weightOf(const Graph& graph) {
  std::uint64_t weight = std::uint64_t{graph.size()} << 32;
  for (const Block& block : graph.blocks)
    weight += 2 * block.structuralDegree() + (block.kind == Kind::Switch ? 1 : 0);
  return weight;
}

}  // namespace

std::vector<Shrunk> shrunkAt(const Graph& graph, const BlockList& places) {
  const std::uint64_t weight = weightOf(graph);
  const bool fullyReachable = structuralOrder(graph).size() == graph.size();
  absl::flat_hash_set<std::uint64_t> seen;
  std::vector<Shrunk> candidates;
  const auto keep = [&](const Shrunk& candidate) {
    if (weightOf(candidate.graph) >= weight) return;
    Shrunk normal = inOrder(candidate, canonicalOrder(candidate.graph));
    if (seen.insert(fingerprint(normal.graph)).second) candidates.push_back(std::move(normal));
  };
  const auto offer = [&](const Graph& changed, BlockId gone) {
    Shrunk candidate{changed, completed({}, graph.size() + 1)};
    if (gone != kNoBlock) candidate.origins.erase(candidate.origins.begin() + gone);
    keep(reachablePart(candidate));
    if (!fullyReachable) keep(candidate);
  };
  offer(graph, kNoBlock);
  for (const BlockId id : places) shrinkAt(graph, id, offer);
  std::ranges::stable_sort(candidates, {},
                           [](const Shrunk& candidate) { return weightOf(candidate.graph); });
  return candidates;
}

std::vector<Shrunk> shrunk(const Graph& graph, Random& random) {
  constexpr std::size_t kBlocksOfWork = 20'000;
  BlockList places = completed({}, graph.size());
  random.shuffle(places);
  places.resize(std::min<std::size_t>(places.size(), 8 + kBlocksOfWork / graph.size()));
  return shrunkAt(graph, places);
}

void pinBlockStreams(Recipe& recipe) {
  decltype(recipe.tags) tags(recipe.functions.size());
  for (std::size_t index = 0; index < tags.size(); ++index) {
    for (BlockId block = 0; block < recipe.functions[index].size(); ++block)
      tags[index].push_back(recipe.tagOf(index, block));
  }
  recipe.tags = std::move(tags);
}

void replaceFunction(Recipe& recipe, std::size_t index, const Shrunk& smaller) {
  std::vector<std::uint32_t> tags;
  for (const BlockId origin : smaller.origins) tags.push_back(recipe.tagOf(index, origin));
  recipe.tags[index] = std::move(tags);
  recipe.functions[index] = smaller.graph;
}

}  // namespace cfgsmith
