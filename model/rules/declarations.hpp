// Rules on what headers declare and how blocks end. Those that take `scope` apply to reachable
// blocks in the model and to all blocks in the specification.
#pragma once

#include "model/structure.hpp"

namespace cfgsmith::rules {

auto uniqueMergeBlock(auto& g, const auto& scope) {
  return g.each(g.headers & scope, [&](BlockId header) {
    return g.each(g.merge[header], [&](BlockId merge) {
      return g.none((g.mergeOwners()[merge] & scope) - g.only(header));
    });
  });
}

auto mergeDiffersFromContinue(auto& g, const auto& scope) {
  return g.each(g.loops & scope,
                [&](BlockId loop) { return g.none(g.merge[loop] & g.continueTarget[loop]); });
}

auto loopHasOneOrTwoSuccessors(auto& g, const auto& scope) {
  return g.each(g.loops & scope,
                [&](BlockId loop) { return g.hasSlots(loop, 1) && !g.hasSlots(loop, 3); });
}

auto selectionHasTwoSuccessors(auto& g, const auto& scope) {
  return g.each((g.selections - g.switches) & scope,
                [&](BlockId header) { return g.hasSlots(header, 2) && !g.hasSlots(header, 3); });
}

auto switchHasDefault(auto& g) { return g.none(g.switches & g.exits); }

auto outDegree(auto& g, const auto& scope) {
  return switchHasDefault(g) &&
         g.each(scope - g.switches, [&](BlockId block) { return !g.hasSlots(block, 3); });
}

auto entryIsNotTargeted(auto& g) {
  return g.each(g.entry, [&](BlockId entry) { return g.none(g.pred[entry]); });
}

auto headerDominatesMerge(auto& g) {
  return g.each(g.headers & g.reachable, [&](BlockId header) {
    return g.none(g.merge[header] - (g.dominated[header] - g.only(header)));
  });
}

}  // namespace cfgsmith::rules
