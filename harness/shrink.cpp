#include "harness/shrink.hpp"

#include <absl/container/flat_hash_set.h>

#include "generator/edits.hpp"
#include "model/canonical.hpp"
#include "model/traversal.hpp"

namespace cfgsmith {
namespace {

Graph reachablePart(const Graph& graph) { return reordered(graph, structuralOrder(graph)); }

// Calls offer(graph) for each way to simplify one block.
template <class Offer>
void shrinkAt(const Graph& graph, BlockId id, Offer offer) {
  const Block& block = graph[id];
  const auto replacing = [&](Block replacement) {
    Graph changed = graph;
    changed[id] = std::move(replacement);
    offer(changed);
  };
  const auto removing = [&](Graph changed, BlockId gone, BlockId heir) {
    if (gone == heir) return;
    removeBlock(changed, gone, heir);
    offer(changed);
  };
  replacing({});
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
    offer(once);
  }
  // Only what starts here, with whatever lies outside it turned into a return.
  Graph inner = graph;
  inner.entry = inner.size();
  inner.blocks.push_back({Kind::Plain, {id}});
  offer(inner);
  if (block.isHeader()) {
    inner[block.merge] = {};
    offer(inner);
  }
}

}  // namespace

std::uint64_t weightOf(const Graph& graph) {
  std::uint64_t weight = std::uint64_t{graph.size()} << 32;
  for (const Block& block : graph.blocks)
    weight += 2 * block.structuralDegree() + (block.kind == Kind::Switch ? 1 : 0);
  return weight;
}

std::vector<Graph> shrunk(const Graph& graph, Random& random) {
  constexpr std::size_t kBlocksOfWork = 20'000;
  const std::uint64_t weight = weightOf(graph);
  const bool fullyReachable = structuralOrder(graph).size() == graph.size();
  absl::flat_hash_set<std::uint64_t> seen;
  std::vector<Graph> candidates;
  const auto keep = [&](const Graph& candidate) {
    if (weightOf(candidate) >= weight) return;
    Graph normal = canonical(candidate);
    if (seen.insert(fingerprint(normal)).second) candidates.push_back(std::move(normal));
  };
  BlockList places = completed({}, graph.size());
  random.shuffle(places);
  places.resize(std::min<std::size_t>(places.size(), 8 + kBlocksOfWork / graph.size()));
  keep(reachablePart(graph));
  for (const BlockId id : places) {
    shrinkAt(graph, id, [&](const Graph& changed) {
      keep(reachablePart(changed));
      if (!fullyReachable) keep(changed);
    });
  }
  std::ranges::stable_sort(candidates, {}, weightOf);
  return candidates;
}

}  // namespace cfgsmith
