#include "solver/graph_variables.hpp"

namespace cfgsmith {

GraphVariables::GraphVariables(Circuit& circuit, const Space& space)
    : Relations(space.size()), circuit_(circuit), slots_(size) {
  entry = chooseOne(space.entries, true);
  for (BlockId id = 0; id < size; ++id) addBlock(id, space);
  deriveEdges();
}

// One variable per option. `chosen` says whether one is taken; without it, none need be.
SymbolicSet GraphVariables::chooseOne(std::span<const BlockId> options, std::optional<Bit> chosen) {
  Set choice;
  if (chosen && chosen->isFalse()) return choice;
  const bool forced = chosen && chosen->isTrue() && options.size() == 1;
  for (const BlockId option : options) choice.append(option, forced ? true : circuit_.variable());
  require(choice.atMostOne());
  if (chosen) require(iff(*chosen, choice.some()));
  return choice;
}

void GraphVariables::addBlock(BlockId id, const Space& space) {
  const BlockChoices& choices = space.blocks[id];
  std::vector<BlockId> options;
  options.reserve(choices.kinds.size());
  for (const Kind kind : choices.kinds) options.push_back(static_cast<BlockId>(kind));
  kinds_.push_back(chooseOne(options, true));
  loops.append(id, isKind(id, Kind::Loop));
  switches.append(id, isKind(id, Kind::Switch));
  selections.append(id, isKind(id, Kind::Switch) || isKind(id, Kind::Selection));
  merge[id] = chooseOne(choices.merges, !isKind(id, Kind::Plain));
  continueTarget[id] = chooseOne(choices.continueTargets, isKind(id, Kind::Loop));

  const bool backwardsOnlyToLoops = space.allReachable && space.reducible && space.onlyLoopsRepeat;
  Bit previousTaken = true;
  for (const std::vector<BlockId>& targets : choices.slots) {
    if (space.onlySwitchesAreWide && slots_[id].size() == 2 && switches.has(id).isFalse()) break;
    options = targets;
    std::erase_if(options, [&](BlockId to) {
      return backwardsOnlyToLoops && to <= id && loops.has(to).isFalse();
    });
    const bool required = slots_[id].size() < choices.fewestSuccessors;
    const Set& target = slots_[id].emplace_back(
        chooseOne(options, required ? std::optional<Bit>(true) : std::nullopt));
    require(implies(target.some(), previousTaken));
    previousTaken = target.some();
    succ[id] = succ[id] | target;
  }
}

Graph GraphVariables::decode(const std::function<bool(Bit)>& valueOf) const {
  const auto chosen = [&](const Set& options) {
    const auto found = std::ranges::find_if(options.members(), valueOf, &Set::Member::present);
    return found == options.members().end() ? kNoBlock : found->element;
  };
  Graph graph{chosen(entry)};
  for (BlockId id = 0; id < size; ++id) {
    Block& block = graph.blocks.emplace_back(Block{
        static_cast<Kind>(chosen(kinds_[id])), {}, chosen(merge[id]), chosen(continueTarget[id])});
    for (const Set& options : slots_[id]) {
      if (const BlockId target = chosen(options); target != kNoBlock) block.succ.push_back(target);
    }
  }
  return graph;
}

std::vector<Bit> GraphVariables::spelling(const Graph& graph) const {
  std::vector<Bit> bits{entry.has(graph.entry)};
  for (BlockId id = 0; id < size; ++id) {
    forEachChoice(id, graph[id], [&](Bit choice) { bits.push_back(choice); });
    bits.push_back(!slot(id, graph[id].succ.size()).some());
  }
  return bits;
}

}  // namespace cfgsmith
