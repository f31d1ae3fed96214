// The model's shape predicates, which pick out interesting graphs and do not affect validity.
#pragma once

#include "model/structure.hpp"

namespace cfgsmith::rules {

// No three blocks in a bare row, no switch wider than three, and no repeated successor.
template <class G>
auto vibrant(G& g) {
  typename G::Relation soleLink(g.size);
  for (BlockId from = 0; from < g.size; ++from) {
    const auto next = g.structuralSucc[from] - g.only(from);
    soleLink[from] = filter(next.when(next.atMostOne()), [&](BlockId to) {
      return (g.structuralPred[to] - g.only(to)).atMostOne();
    });
  }
  return g.each(g.switches, [&](BlockId header) {
    return !g.hasSlots(header, 4);
  }) && g.each(g.blocks, [&](BlockId block) {
    return !g.repeatedTargets(block).some() && soleLink(soleLink[block]).within(g.only(block));
  });
}

// A loop, no continue target that branches to its own loop, and one outermost header at most.
auto moreInteresting(auto& g) {
  const auto nested = [&](BlockId outer) { return g.enclosedBlocks(outer); };
  return g.loops.some() && g.each(g.loops, [&](BlockId loop) {
    return !g.continueTarget[loop].meets(g.pred[loop]);
  }) && (g.headers - g.constructHeaders().gather(nested)).atMostOne();
}

auto weaklyConnected(auto& g) {
  const auto dead = g.blocks - g.reachable;
  const auto touching = [&](BlockId block, const auto&) {
    return (g.succ[block] | g.pred[block]) & dead;
  };
  return g.none(dead - g.spread(g.reachable, touching));
}

auto continueConstructIncludesItsBackEdge(auto& g) {
  return g.each(g.continueTargets(), [&](BlockId target) {
    return g.latches()(g.continueOwners()[target]).meets(g.continueConstructs()[target]);
  });
}

}  // namespace cfgsmith::rules
