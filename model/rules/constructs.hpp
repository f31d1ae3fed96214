// Rules on how constructs nest, and how they are entered and left.
#pragma once

#include "model/structure.hpp"

namespace cfgsmith::rules {

auto holdsInnerMerges(auto& g, BlockId header, const auto& construct) {
  return g.each((g.merge.mayLeave(construct, construct) - g.only(header)) & g.headers,
                [&](BlockId inner) { return g.merge[inner].within(construct); });
}

auto constructsHoldInnerMerges(auto& g) {
  return g.each(g.headers & g.reachable, [&](BlockId header) {
    return holdsInnerMerges(g, header, g.headedConstructs()[header]) &&
           holdsInnerMerges(g, header, g.continueConstructs()(g.continueTarget[header]));
  });
}

auto casesHoldInnerMerges(auto& g) {
  return g.each(g.switches & g.reachable, [&](BlockId header) {
    return holdsInnerMerges(g, header, g.caseConstruct(g.succ[header] - g.merge[header]));
  });
}

auto enteredOnlyAtHead(auto& g, const auto& heads, const auto& constructs) {
  return g.each(heads, [&](BlockId head) {
    const auto outside = g.reachable - constructs[head];
    return g.each(g.pred.mayLeave(constructs[head], constructs[head]) - g.only(head),
                  [&](BlockId inner) {
                    return !g.pred[inner].meets(outside) || g.none(g.pred[inner] & outside);
                  });
  });
}

auto headedConstructsEnteredAtHead(auto& g) {
  return enteredOnlyAtHead(g, g.headers, g.headedConstructs());
}

auto branchesBetweenConstructs(auto& g) {
  return headedConstructsEnteredAtHead(g) &&
         enteredOnlyAtHead(g, g.continueTarget(g.loops & g.reachable), g.continueConstructs()) &&
         enteredOnlyAtHead(g, g.caseHeads(), g.caseConstructs());
}

auto multipleOutEdges(auto& g) {
  return g.each(g.reachable - g.headers, [&](BlockId block) {
    return g.succ[block].atMostOne() || g.exitEdges()[block].some();
  });
}

// Includes those of a block's ways out of its innermost construct that the model permits.
auto permittedExits(auto& g, BlockId from) {
  const auto& heads = g.innermostHeaders()[from];
  const auto& backTo = g.backEdges()[from];
  // Only the headers that declare its exits matter, unless a test with isInside() does.
  const auto declarers = [&] {
    return g.mergeOwners()(g.exitEdges()[from]) | g.continueOwners()(g.exitEdges()[from]);
  };
  const auto breaksSwitch = [&] { return (declarers() - heads).meets(g.switches); };
  const auto continues = [&] { return g.innermostContinue()[from].some(); };
  const auto& loops = g.innermostLoopsOf(from, [&] {
    return declarers() | g.blocks.when(breaksSwitch() || (continues() && !backTo.meets(g.loops)));
  });
  const auto& switches = g.innermostSwitchesOf(from, [&] {
    return declarers() | g.blocks.when(breaksSwitch() && (continues() || loops.some()));
  });
  const auto inContinue = g.continueConstruct(g.innermostContinue()[from]);
  const auto inLoop = g.loopConstruct(loops);
  const auto isInside = [](const auto& blocks, const auto& construct) {
    return !construct.some() || blocks.within(construct);
  };

  const auto ownLoops = g.continueOwners()(heads);
  const auto repeatedLoops = g.continueOwners()(g.innermostContinue()[from]);
  const auto fromLatch = g.merge(ownLoops).when(backTo.meets(ownLoops)) |
                         repeatedLoops.when(backTo.meets(repeatedLoops));
  const auto fromBody = g.merge(loops) | g.continueTarget(loops);
  return g.merge(heads) | fromLatch.when(heads.within(g.continueTargets())) |
         fromBody.when(!backTo.meets(g.loops) && isInside(loops, inContinue)) |
         g.merge(switches).when(isInside(switches, inContinue) && isInside(switches, inLoop));
}

auto exitingTheConstruct(auto& g) {
  const auto switchesOver = [&](BlockId block) {
    return g.pred(g.innermostHeaders()[block]) & g.switches;
  };
  const auto declaredHeads = g.headers | g.continueTargets();
  const auto leaving =
      filter(g.reachable, [&](BlockId from) { return g.exitEdges()[from].some(); });
  return g.each(leaving, [&](BlockId from) {
    const auto unexplained = g.exitEdges()[from] - g.only(from) - permittedExits(g, from);
    // Falling through to a sibling case is fine, unless it leaves a declared construct too.
    const auto mayFallThrough =
        unexplained.some() &&
        !g.innermostConstruct(g.innermostHeaders()[from] & declaredHeads).has(from);
    return g.each(unexplained, [&](BlockId to) {
      return mayFallThrough && switchesOver(from).meets(switchesOver(to));
    });
  });
}

}  // namespace cfgsmith::rules
