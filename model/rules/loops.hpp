// Rules on loops, back edges and continue targets.
#pragma once

#include "model/structure.hpp"

namespace cfgsmith::rules {

auto backEdgesBranchToLoopHeader(auto& g) {
  return g.each(g.reachable - g.loops, [&](BlockId to) { return g.none(g.latches()[to]); });
}

auto oneBackEdgeBlock(auto& g) {
  return g.each(g.loops & g.reachable, [&](BlockId loop) {
    return g.latches()[loop].some() && g.latches()[loop].atMostOne();
  });
}

// The model counts parallel edges too.
auto oneBackEdge(auto& g) {
  return oneBackEdgeBlock(g) && g.each(g.loops, [&](BlockId loop) {
    return !g.latches()[loop].any(
        [&](BlockId latch) { return g.repeatedTargets(latch).has(loop); });
  });
}

auto loopDominatesContinueTarget(auto& g) {
  return g.each(g.loops & g.reachable,
                [&](BlockId loop) { return g.none(g.continueTarget[loop] - g.dominated[loop]); });
}

auto continueTargetDominatesBackEdge(auto& g) {
  return g.each(g.loops, [&](BlockId loop) {
    return g.none(g.latches()[loop] - g.dominated(g.continueTarget[loop]));
  });
}

auto backEdgePostDominatesContinueTarget(auto& g) {
  return g.each(g.loops, [&](BlockId loop) {
    return g.each(g.latches()[loop], [&](BlockId latch) {
      return g.none(g.continueTarget[loop] - g.postDominated(latch));
    });
  });
}

auto structurallyAcyclic(auto& g) {
  return g.each(g.reachable,
                [&](BlockId from) { return g.none(g.retreating[from] - g.backEdges()[from]); });
}

// No block branches to what an outer loop declares; `declaredBy` maps that block to its loops.
auto staysInInnermostLoop(auto& g, const auto& declaredBy) {
  return g.each(g.reachable, [&](BlockId from) {
    return g.each(declaredBy(g.succ[from]) & g.loops, [&](BlockId outer) {
      const auto& inner = g.innermostLoopsOf(from, [&] { return g.loopConstructs()[outer]; });
      return g.none((inner & g.loopConstructs()[outer]) - g.only(outer));
    });
  });
}

auto branchToContinue(auto& g) {
  return g.each(g.loops & g.reachable, [&](BlockId loop) {
    return g.each(g.continueTarget[loop] - g.only(loop), [&](BlockId target) {
      return g.none((g.pred[target] & g.reachable) - g.latches()[target] -
                    g.loopConstructs()[loop]);
    });
  });
}

// The loop headers with two successors, of which neither is the merge or the continue target.
auto loopsForkingIntoBody(auto& g) {
  return filter(g.loops & g.reachable, [&](BlockId loop) {
    return g.hasSlots(loop, 2) && !g.hasSlots(loop, 3) &&
           !g.succ[loop].meets(g.merge[loop] | g.continueTarget[loop]);
  });
}

}  // namespace cfgsmith::rules
