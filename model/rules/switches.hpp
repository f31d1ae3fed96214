// Rules on switches and their cases.
#pragma once

#include <tuple>

#include "model/structure.hpp"

namespace cfgsmith::rules {

auto switchDominatesCases(auto& g) {
  return g.each(g.switches & g.reachable, [&](BlockId header) {
    return g.none(g.succ[header] - g.merge[header] - g.dominated[header]);
  });
}

// Tests each switch nested in another, given the blocks that branch to the outer one's merge. The
// test must hold if none of those is in the inner one's row of `regions`.
auto eachNestedSwitch(auto& g, const auto& regions, auto test) {
  return g.each(g.switches, [&](BlockId outer) {
    const auto breaks = g.pred(g.merge[outer]);
    const auto inside = regions.mayMeet(g.selectionConstructs()[outer], breaks);
    return g.each((inside - g.only(outer)) & g.switches,
                  [&](BlockId inner) { return test(inner, breaks); });
  });
}

auto validBranchToOuterSwitchMerge(auto& g) {
  return eachNestedSwitch(g, g.selectionConstructs(), [&](BlockId inner, const auto& breaks) {
    return g.each(breaks & g.selectionConstructs()[inner], [&](BlockId from) {
      return g.innermostSwitchesOf(from, [&] { return g.blocks; }).within(g.only(inner));
    });
  });
}

template <class G>
auto invalidBranchToOuterSwitchMerge(G& g) {
  typename G::Relation cases(g.size);
  g.switches.forEach(
      [&](BlockId header, auto) { cases[header] = g.caseConstruct(g.succ[header]); });
  return eachNestedSwitch(g, cases, [&](BlockId inner, const auto& breaks) {
    return g.each(breaks & cases[inner], [&](BlockId from) {
      return !g.loops.any([&](BlockId loop) {
        return g.loopConstructs()[loop].has(from) && g.loopConstructs()[loop].within(cases[inner]);
      });
    });
  });
}

auto noBranchBetweenCaseConstructs(auto& g) {
  return g.each(g.switches & g.reachable, [&](BlockId header) {
    const auto targets = g.succ(g.caseConstruct(g.succ[header]));
    const auto underAllOthers = [&] {
      auto rest = targets;
      std::ignore = g.switches.any([&](BlockId other) {
        if (other != header) rest = rest & g.dominatedByAll(g.succ[other]);
        return !rest.some();
      });
      return rest;
    };
    return !g.narrowed(targets, underAllOthers).some() ||
           g.none(targets & g.caseConstruct(g.succ(g.switches - g.only(header))));
  });
}

// At most one edge joins each case to the rest of its switch. `away` leads out of the case, and
// `back` is its transpose.
auto atMostOneEdgePerCase(auto& g, const auto& away, const auto& back) {
  return g.each(g.switchTargets(), [&](BlockId head) {
    const auto& inside = g.caseConstructs()[head];
    const auto joined = away.beyond(inside);
    const auto joinedTwice =
        filter(joined, [&](BlockId other) { return !(back[other] & inside).atMostOne(); });
    const auto owners = (g.pred[head] & g.switches & g.reachable) - g.mergeOwners()[head];
    return g.each(owners, [&](BlockId header) {
      const auto rest = g.selectionConstructs()[header] - g.only(header);
      return (joined & rest).atMostOne() && !joinedTwice.meets(rest);
    });
  });
}

// A case that falls through to a listed target, directly or by way of an unlisted default, is
// followed by that target. `fallsTo` maps case heads to the case heads that they branch to.
template <class G>
auto fallThroughFollowsOrder(G& g, BlockId header, auto fallsTo) {
  const auto fallback = g.slot(header, 0);
  const auto listed = g.succ[header] - (fallback - g.repeatedTargets(header));
  const auto unlistedDefault = fallback - listed;
  typename G::Bool holds = true;
  for (std::size_t index = 1; index < g.slotCount(header); ++index) {
    const auto head = g.slot(header, index);
    const auto next = g.slot(header, index + 1);
    const auto direct = fallsTo(head);
    const auto reached = (direct | fallsTo(direct & unlistedDefault)) & listed;
    holds = holds && (head.meets(next) || g.none(reached - head - next));
  }
  return holds;
}

template <class G>
auto repeatedTargetsAreAdjacent(G& g) {
  return g.each(g.switches & g.reachable, [&](BlockId header) {
    typename G::Set earlier;
    typename G::Bool holds = true;
    for (std::size_t index = 2; index < g.slotCount(header); ++index) {
      const auto previous = g.slot(header, index - 1);
      holds = holds && g.none((g.slot(header, index) - previous) & earlier);
      earlier = earlier | previous;
    }
    return holds;
  });
}

template <class G>
auto orderOfSwitchTargets(G& g) {
  const auto& cases = g.caseConstructs();
  typename G::Relation branchesTo(g.size);
  g.switchTargets().forEach([&](BlockId head, auto) {
    const auto towardsSiblings = [&] {
      return (g.pred[head] & g.switches).gather([&](BlockId header) {
        return g.succ.mayMeet(cases[head], g.succ[header]);
      });
    };
    branchesTo[head] = g.succ(g.narrowed(cases[head], towardsSiblings)) & g.switchTargets();
  });
  const auto defined = filter(g.switchTargets(), [&](BlockId head) { return cases[head].some(); });
  const auto fallsTo = [&](const auto& heads) { return branchesTo(heads) & defined; };
  return repeatedTargetsAreAdjacent(g) && g.each(g.switches & g.reachable, [&](BlockId header) {
    return fallThroughFollowsOrder(g, header, fallsTo);
  });
}

}  // namespace cfgsmith::rules
