// Blocks are numbered so that edges go forwards unless they close a cycle. Reachability is then a
// recurrence over earlier blocks, and so is dominance when the graph is reducible.
#include "solver/symbolic_graph.hpp"

namespace cfgsmith {
namespace {

SymbolicSet before(const SymbolicSet& blocks, BlockId limit) {
  return blocks.where([&](BlockId block) { return block < limit; });
}

}  // namespace

SymbolicGraph::SymbolicGraph(Circuit& circuit, const Space& space)
    : GraphVariables(circuit, space), reducible_(space.reducible), postDominated_(size) {
  orderBlocks(space.allReachable);
  findDominators();
}

void SymbolicGraph::orderBlocks(bool allReachable) {
  reachable = entry;
  for (BlockId block = 1; block < size; ++block) {
    const Bit reached = structuralPred[block].meets(reachable);
    require((allReachable ? reached : implies(reached, reachable.has(block - 1))));
    reachable.append(block, allReachable || reached);
  }
  for (BlockId block = 0; block < size; ++block) {
    retreating[block] = before(structuralSucc[block], block + 1).when(reachable.has(block));
  }
  if (reducible_) return;
  Table<Set> ancestors(size);
  for (BlockId block = 0; block < size; ++block) {
    ancestors[block] = ancestors(before(structuralPred[block], block)) | Set::only(block);
    require(retreating[block].within(ancestors[block]));
  }
}

void SymbolicGraph::findDominators() {
  for (BlockId block = 0; block < size; ++block) {
    if (!reducible_) {
      dominated[block] = reachable - reaching(structuralPred, entry, block);
      continue;
    }
    dominated[block].append(block, reachable.has(block));
    for (BlockId later = block + 1; later < size; ++later) {
      dominated[block].append(
          later,
          reachable.has(later) && before(structuralPred[later], later).within(dominated[block]));
    }
  }
  if (!reducible_) return;
  for (BlockId from = 0; from < size; ++from) {
    require(!retreating[from].any(
        [&](BlockId to) { return !succ[from].has(to) || !dominated[to].has(from); }));
  }
}

// The blocks with a path to a goal that misses `avoided`, by eliminating blocks last to first. In
// a reducible graph, a detour through later blocks never needs to come back to one after its start.
SymbolicSet SymbolicGraph::reaching(const Table<Set>& edges, const Set& goals,
                                    BlockId avoided) const {
  std::vector<Bit> arrives(size);
  std::vector<Set> earlier(size);  // Where paths through later blocks first land before each.
  for (BlockId from = size; from-- > 0;) {
    if (from == avoided) continue;
    arrives[from] = goals.has(from);
    std::vector<Bit> lands(size);
    edges[from].forEach([&](BlockId to, Bit edge) { lands[to] = edge; });
    for (BlockId via = size - 1; via > from; --via) {
      if (lands[via].isFalse()) continue;
      arrives[from] = arrives[from] || (lands[via] && arrives[via]);
      for (const auto& [to, edge] : earlier[via].between(0, reducible_ ? from : via)) {
        lands[to] = lands[to] || (lands[via] && edge);
      }
    }
    for (BlockId to = 0; to < from; ++to) earlier[from].append(to, lands[to]);
  }
  Set result;
  for (BlockId from = 0; from < size; ++from) {
    result.append(from, arrives[from] || earlier[from].meets(result));
  }
  return result;
}

const SymbolicSet& SymbolicGraph::postDominated(BlockId block) {
  std::optional<Set>& known = postDominated_[block];
  if (!known) {
    known = (reachable & reaching(structuralSucc, Set::only(block), kNoBlock)) -
            reaching(structuralSucc, exits, block);
  }
  return *known;
}

}  // namespace cfgsmith
