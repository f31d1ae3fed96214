#include "harness/reduce/removal.hpp"

namespace cfgsmith {
namespace {

// The block, and those that name it.
BlockList placesAround(const Graph& graph, BlockId block) {
  constexpr std::size_t kMostPlaces = 6;
  BlockList places{block};
  const Adjacency namers = reversed(structuralEdges(graph));
  for (const BlockId from : namers[block]) {
    if (places.size() < kMostPlaces) places.push_back(from);
  }
  return places;
}

// One step towards a graph without the trait: the one that disturbs the other traits least.
std::optional<Shrunk> gentlestStep(const Graph& graph, std::size_t trait, std::size_t occurrences,
                                   std::vector<Shrunk> candidates, const Admissible& admissible) {
  // With many to go, one at a time would take too long.
  constexpr std::size_t kMany = 12;
  const TraitSet before = traitsOf(graph);
  std::optional<Shrunk> best;
  std::tuple<std::size_t, std::size_t, std::size_t> lowest;
  for (Shrunk& candidate : candidates) {
    if (!admissible(candidate.graph)) continue;
    const std::size_t left = blocksWithTrait(candidate.graph, trait).size();
    if (left >= occurrences) continue;
    const TraitSet after = traitsOf(candidate.graph);
    const std::tuple cost(left > kMany && 4 * left > 3 * occurrences ? left : 0,
                          2 * (before & ~after).reset(trait).count() + (after & ~before).count(),
                          std::size_t{kMaxBlocks - candidate.graph.size()});
    if (best && cost > lowest) continue;
    best = std::move(candidate);
    lowest = cost;
  }
  return best;
}

// A test that has to lose its hash, or its company, stands alone.
std::vector<Case> packWithout(const Case& pack, const CaseTags& tag, const Admissible& admissible,
                              const Deadline& deadline) {
  std::vector<Case> alone;
  for (const Recipe& member : pack.members())
    std::ranges::move(without({member, pack.passes}, tag, admissible, deadline),
                      std::back_inserter(alone));
  if (alone.empty() || tag == CaseTags::packed() ||
      !alone[0].recipe.features.has(Feature::HashedPath))
    return alone;
  std::vector<Recipe> members;
  members.reserve(alone.size());
  for (Case& rest : alone) members.push_back(std::move(rest.recipe));
  return {Case::packOf(std::move(members), alone[0].passes)};
}

}  // namespace

std::optional<Shrunk> withoutTrait(Shrunk whole, std::size_t trait, const Admissible& admissible,
                                   const Deadline& deadline) {
  Random random(1);
  const Graph& graph = whole.graph;
  for (std::vector<BlockId> blocks; !(blocks = blocksWithTrait(graph, trait)).empty();) {
    if (deadline.passed()) return std::nullopt;
    std::optional<Shrunk> step =
        gentlestStep(graph, trait, blocks.size(),
                     shrunkAt(graph, placesAround(graph, blocks[blocks.size() / 2])), admissible);
    if (!step) step = gentlestStep(graph, trait, blocks.size(), shrunk(graph, random), admissible);
    if (!step) return std::nullopt;
    for (BlockId& origin : step->origins)
      origin = origin < graph.size() ? whole.origins[origin] : kMaxBlocks;
    whole = std::move(*step);
  }
  return whole;
}

std::vector<Case> without(const Case& source, const CaseTags& tag, const Admissible& admissible,
                          const Deadline& deadline) {
  if (source.isPack()) return packWithout(source, tag, admissible, deadline);
  Case changed = source;
  Recipe& recipe = changed.recipe;
  recipe.routes.clear();
  pinBlockStreams(recipe);
  const Ingredient ingredient = tag.ingredient();
  if (const auto* unwanted = std::get_if<std::string_view>(&ingredient)) {
    std::erase_if(changed.passes, [&](const std::string& step) {
      return step == *unwanted || (isPreset(step) && isPreset(*unwanted));
    });
  }
  if (const auto* feature = std::get_if<Feature>(&ingredient))
    recipe.features = recipe.features.less(*feature);
  if (std::holds_alternative<SpirvVersion>(ingredient)) {
    recipe.version = {};
    recipe.features.set(Feature::Ballots, false);
  }
  if (const auto* trait = std::get_if<std::size_t>(&ingredient)) {
    for (std::size_t function = 0; function < recipe.functions.size(); ++function) {
      const Graph& graph = recipe.functions[function];
      const auto rest =
          withoutTrait({graph, completed({}, graph.size())}, *trait, admissible, deadline);
      if (!rest) return {};
      replaceFunction(recipe, function, *rest);
    }
    if (!recipe.isConsistent()) recipe.features.set(Feature::Ballots, false);
  }
  if (recipe.features.has(Feature::Calls)) return {changed};
  std::vector<Case> alone(recipe.functions.size(), changed);
  for (std::size_t function = 0; function < alone.size(); ++function) {
    alone[function].recipe.functions = {recipe.functions[function]};
    alone[function].recipe.tags = {recipe.tags[function]};
  }
  return alone;
}

}  // namespace cfgsmith
