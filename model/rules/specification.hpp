// Where SPIR-V 1.6 revision 6 (sections 2.11 and 2.16.2) says something other than the model.
#pragma once

#include "model/rules/loops.hpp"
#include "model/rules/switches.hpp"

namespace cfgsmith::rules {

// The blocks with two different successors and no merge instruction.
auto bareForks(auto& g) {
  return filter(g.blocks - g.headers, [&](BlockId block) { return !g.succ[block].atMostOne(); });
}

auto declaredBy(auto& g, const auto& targets) {
  return g.mergeOwners()(targets) | g.continueOwners()(targets);
}

auto selectionsAreStructured(auto& g) {
  return g.each(bareForks(g), [&](BlockId fork) { return declaredBy(g, g.succ[fork]).some(); });
}

auto loopHeaderForksOnlyToDeclaredBlocks(auto& g) {
  return g.each(loopsForkingIntoBody(g), [&](BlockId loop) {
    return g.succ[loop].atMostOne() || declaredBy(g, g.succ[loop]).some();
  });
}

// Read literally, any header's declaration excuses a fork. The intent is one around the fork.
auto forksTargetAnEnclosingDeclaration(auto& g) {
  return g.each((bareForks(g) & g.reachable) | loopsForkingIntoBody(g), [&](BlockId fork) {
    const auto owners = declaredBy(g, g.succ[fork]);
    return g.succ[fork].atMostOne() || !owners.some() || g.dominated(owners).has(fork);
  });
}

// The specification finds back edges by depth-first search, so it sees an irreducible cycle as a
// back edge to a block that does not dominate it. A header that names itself is no such cycle.
auto onlyBackEdgesCloseCycles(auto& g) {
  return g.each(g.reachable, [&](BlockId from) {
    return g.none(g.retreating[from] - g.backEdges()[from] - g.only(from));
  });
}

auto conditionalLabelsDiffer(auto& g) {
  return g.each(g.blocks - g.switches, [&](BlockId block) {
    return g.hasSlots(block, 3) || g.none(g.repeatedTargets(block));
  });
}

// Unlike the model's, a case construct here belongs to one switch.
auto caseOf(auto& g, BlockId header, const auto& heads) {
  return g.dominated(heads) - g.dominated(g.merge[header]);
}

// Likewise a continue construct belongs to one loop, though two may share a continue target.
auto continueOf(auto& g, BlockId loop) {
  return g.dominated(g.continueTarget[loop]) &
         g.latches()[loop].gather([&](BlockId latch) { return g.postDominated(latch); });
}

auto caseHeadsOf(auto& g, BlockId header) { return g.succ[header] - g.merge[header]; }

// Calls test(head, the other cases that its case branches to) for each case of a switch.
auto eachFallThrough(auto& g, BlockId header, auto test) {
  const auto heads = caseHeadsOf(g, header);
  return g.each(heads, [&](BlockId head) {
    return test(head, g.succ.among(caseOf(g, header, g.only(head)), heads) - g.only(head));
  });
}

auto caseFallsThroughOnce(auto& g) {
  return g.each(g.switches & g.reachable, [&](BlockId header) {
    return eachFallThrough(g, header, [](BlockId, const auto& next) { return next.atMostOne(); });
  });
}

auto caseIsFallenIntoOnce(auto& g) {
  return g.each(g.switches & g.reachable, [&](BlockId header) {
    return eachFallThrough(g, header, [&](BlockId head, const auto& next) {
      const auto others = g.selectionConstructs()[header] - g.only(header) - g.dominated[head];
      return g.each(next,
                    [&](BlockId to) { return !(g.pred[to] - g.dominated[to]).meets(others); });
    });
  });
}

auto fallThroughIsInOrder(auto& g) {
  return g.each(g.switches & g.reachable, [&](BlockId header) {
    const auto heads = caseHeadsOf(g, header);
    return fallThroughFollowsOrder(
        g, header, [&](const auto& from) { return g.succ.among(caseOf(g, header, from), heads); });
  });
}

// Each construct limits where its edges may go. It need not ask whether a loop or switch is the
// innermost one, because any in between objects for itself. `anyMayFallThrough` chooses between
// the two readings of 2.11.3: whether falling through excuses leaving the constructs in a case.
auto structuredExits(auto& g, bool anyMayFallThrough) {
  const auto leavesOnlyFor = [&](const auto& construct, auto permitted) {
    const auto targets = g.succ.beyond(construct);
    return g.each(targets,
                  [&](BlockId to) { return permitted(to) || g.none(g.pred[to] & construct); });
  };
  const auto leavesLoop = [&](BlockId from, BlockId to) {
    return g.loopConstructs()(declaredBy(g, g.only(to))).has(from);
  };
  const auto leavesSwitch = [&](BlockId from, BlockId to) {
    return g.selectionConstructs()(g.mergeOwners()[to] & g.switches).has(from);
  };
  const auto fallsThrough = [&](BlockId from, BlockId to) {
    const auto owners = (g.pred[to] & g.switches) - g.mergeOwners()[to] - g.only(from);
    return g.selectionConstructs()(owners).when(anyMayFallThrough).has(from);
  };
  return g.each(g.headers & g.reachable, [&](BlockId header) {
    const auto declared = g.merge[header] | g.continueTarget[header];
    const auto headedExit = [&](BlockId to) {
      return declared.has(to) || fallsThrough(header, to) ||
             (!g.loops.has(header) && leavesLoop(header, to)) ||
             (!g.loops.has(header) && !g.switches.has(header) && leavesSwitch(header, to));
    };
    const auto continueExit = [&](BlockId to) { return to == header || g.merge[header].has(to); };
    const auto caseExit = [&](BlockId to) {
      return g.succ[header].has(to) || !g.selectionConstructs()[header].has(to);
    };
    return leavesOnlyFor(g.headedConstructs()[header], headedExit) &&
           leavesOnlyFor(continueOf(g, header), continueExit) &&
           !caseHeadsOf(g, header).when(g.switches.has(header)).any([&](BlockId head) {
             return !leavesOnlyFor(caseOf(g, header, g.only(head)), caseExit);
           });
  });
}

// Those of `blocks` that lead to a cycle among `blocks`: what is left after peeling off the ends.
auto leadingToCycles(auto& g, const auto& blocks, const auto& succ, const auto& pred) {
  const auto ends = filter(blocks, [&](BlockId block) { return !succ[block].meets(blocks); });
  return blocks - g.spread(ends, [&](BlockId block, const auto& peeled) {
    return filter(pred[block] & blocks,
                  [&](BlockId from) { return (succ[from] & blocks).within(peeled); });
  });
}

auto unreachableCyclesHaveLoopHeaders(auto& g) {
  return g.none(leadingToCycles(g, g.blocks - g.reachable - g.loops, g.succ, g.pred));
}

// Dominance and back edges are defined from the entry, so the text does not settle loops among
// unreachable blocks, nor their claims on reachable ones.
auto unreachableBlocksAreInert(auto& g) {
  const auto dead = g.blocks - g.reachable;
  return g.none(dead & (g.loops | g.mergeOwners()(g.reachable))) &&
         g.none(leadingToCycles(g, dead, g.structuralSucc, g.structuralPred));
}

// The wording forbids this, and the maintainers say that it applies only to reachable blocks.
auto onlyReachableBlocksContinue(auto& g) {
  return g.none(g.pred(g.continueTargets() & g.reachable) - g.reachable);
}

}  // namespace cfgsmith::rules
