#include "harness/triage/near_copies.hpp"

#include <absl/container/flat_hash_set.h>

#include <map>

#include "generator/edits.hpp"
#include "generator/growth/grower.hpp"
#include "harness/reduce/reducer.hpp"
#include "model/canonical.hpp"

namespace cfgsmith {
namespace {

Features lessOne(const Features& features, Random& random) {
  const std::vector<std::string> names = features.names();
  return remaining(features, names.empty() ? Features() : Features::named({random.pick(names)}));
}

// Edits keep what no trait names, but seldom rebuild a construct. Growing afresh does.
void vary(Graph& graph, const Graph& original, Random& random) {
  const std::uint32_t way = random.below(3);
  const BlockId size = original.size() + random.below(way == 0 ? std::max(3U, original.size()) : 3);
  if (way == 0) {
    Policy policy = Policy::draw({}, size, random);
    const Profile has = Profile::of(original);
    if (random.oneIn(2)) {
      policy.weights[Policy::Loop] = 8 * has.loops;
      policy.weights[Policy::Selection] = 8 * has.selections;
      policy.weights[Policy::Switch] = 8 * has.switches;
    }
    graph = grow(size, policy, random);
  }
  if (way == 1 && graph.size() < 2 * original.size()) addBlock(graph, random);
  while (graph.size() < size) addBlock(graph, random);
  if (random.oneIn(2)) editSome(graph, random);
}

// Gives each block the stream of one of its kind in the original, so that features fall alike.
void inheritStreams(Recipe& recipe, std::size_t function, const Recipe& original, Random& random) {
  const Graph& before = original.functions[function];
  recipe.tags.resize(recipe.functions.size());
  recipe.tags[function].clear();
  for (const Block& block : recipe.functions[function].blocks) {
    BlockList alike;
    for (BlockId id = 0; id < before.size(); ++id) {
      if (before[id].kind == block.kind) alike.push_back(id);
    }
    recipe.tags[function].push_back(alike.empty() ? random.below(kMaxBlocks)
                                                  : original.tagOf(function, random.pick(alike)));
  }
}

std::ptrdiff_t forksIn(const Graph& graph) {
  return std::ranges::count_if(graph.blocks,
                               [](const Block& block) { return block.succ.size() > 1; });
}

std::size_t widestBranchIn(const Graph& graph) {
  std::size_t widest = 2;
  for (const Block& block : graph.blocks) widest = std::max(widest, block.succ.size());
  return widest;
}

// More of something is an ingredient too, though it has no tag.
bool outgrows(const Graph& copy, const Graph& original) {
  const Profile now = Profile::of(copy);
  const Profile before = Profile::of(original);
  return now.loops > std::max(before.loops, 1U) || now.switches > std::max(before.switches, 1U) ||
         now.selections > std::max(before.selections, 1U) || now.returns > before.returns + 1 ||
         widestBranchIn(copy) > widestBranchIn(original);
}

// Reduction has tried doing without each of these. What is left to try is writing them another way.
std::size_t shortfall(const Graph& copy, const Graph& original) {
  const Profile now = Profile::of(copy);
  const Profile before = Profile::of(original);
  const std::array fewer{forksIn(copy) < forksIn(original), now.loops < before.loops,
                         now.switches < before.switches, now.returns < before.returns};
  return static_cast<std::size_t>(std::ranges::count(fewer, true));
}

std::optional<Graph> graphWith(TraitSet traits, BlockId leastBlocks, const Admissible& admissible,
                               Random& random) {
  constexpr int kDraws = 2000;
  for (int draw = 0; draw < kDraws; ++draw) {
    const BlockId size = leastBlocks + random.between(1, std::min(5 + draw / 20, 17));
    Graph graph = grow(size, Policy::draw({}, size, random), random);
    if (random.oneIn(3)) editSome(graph, random);
    if ((traits & ~traitsOf(graph)).none() && admissible(graph)) return graph;
  }
  return std::nullopt;
}

}  // namespace

std::vector<NearCopy> nearCopies(const Case& reduced, const Admissible& admissible) {
  constexpr int kDraws = 6000;
  const CaseTags original = CaseTags::of(reduced);
  Case start = reduced;
  start.recipe.routes.clear();
  start.recipe.omitted.clear();
  std::vector<std::pair<std::size_t, NearCopy>> copies;
  absl::flat_hash_set<std::pair<std::uint64_t, std::uint64_t>> seen;
  // Copies of copies get further, so long as they keep all that the original has counts of.
  std::vector<Case> parents{start};
  Random random(1);
  for (int draw = 0; draw < kDraws; ++draw) {
    Case changed = random.oneIn(2) ? start : random.pick(parents);
    const std::size_t member = start.isPack() ? random.below(start.packed.size() + 1) : 0;
    const auto memberOf = [&](Case& c) -> Recipe& {
      return member == 0 ? c.recipe : c.packed[member - 1];
    };
    Recipe& recipe = memberOf(changed);
    const Recipe& first = memberOf(start);
    const std::size_t function = random.below(recipe.functions.size());
    Graph& graph = recipe.functions[function];
    const Graph& before = first.functions[function];
    vary(graph, before, random);
    if (random.oneIn(3)) {
      recipe.features = lessOne(recipe.features, random);
      // What only came along with that feature stays.
      if (random.oneIn(2)) recipe.features.set(Feature::Phi, original.features().has(Feature::Phi));
    }
    if (start.isPack()) recipe.features.set(Feature::HashedPath);
    // Features fall on blocks by chance, so one graph gets a few seeds.
    const std::uint64_t reseeding =
        recipe.features == Features() || random.oneIn(2) ? 0 : random.between(1, 3);
    recipe.seed = first.seed + reseeding;
    inheritStreams(recipe, function, first, random);
    if (outgrows(graph, before) ||
        !seen.emplace(fingerprint(canonical(graph)) + reseeding + 4 * member,
                      recipe.features.bits().to_ullong())
             .second ||
        !admissible(graph) || !recipe.isConsistent())
      continue;
    const CaseTags tags = CaseTags::of(changed);
    const std::size_t distance =
        (tags - original).count() + (original - tags).count() + 4 * shortfall(graph, before);
    if (shortfall(graph, before) == 0 && recipe.features == first.features &&
        (tags - original).count() <= 1)
      parents.push_back(changed);
    if (!original.within(tags)) copies.push_back({distance, {std::move(changed), tags}});
  }
  std::ranges::stable_sort(copies, {}, [](const auto& entry) { return entry.first; });
  // Only a few have each set of tags, so that what is tried is varied.
  constexpr int kAlike = 3;
  std::map<std::string, int> alike;
  std::vector<NearCopy> nearest;
  for (auto& entry : copies) {
    if (++alike[entry.second.tags.text()] <= kAlike) nearest.push_back(std::move(entry.second));
  }
  return nearest;
}

std::optional<NearCopy> caseWith(const CaseTags& tags, const Case& reduced, bool withFeatures,
                                 BlockId leastBlocks, const Admissible& admissible,
                                 Random& random) {
  constexpr int kGraphs = 32;
  constexpr int kSeeds = 2;
  const bool isPack = CaseTags::packed().within(tags);
  Features wanted = tags.features() | (withFeatures ? reduced.recipe.features : Features());
  if (isPack) wanted.set(Feature::HashedPath);
  // A hashed test has some tags without their features.
  if (wanted.has(Feature::HashedPath))
    wanted = wanted.without(
        Features{Feature::HashedPath}.withImplied().without(reduced.recipe.features));
  const Features unwanted = wanted.has(Feature::HashedPath) ? kNeedsOwnPipeline : Features();
  for (int round = 0; round < kGraphs; ++round) {
    const std::optional<Graph> graph = graphWith(tags.traits(), leastBlocks, admissible, random);
    if (!graph) break;
    for (int seed = 0; seed < kSeeds; ++seed) {
      // Data flow has many bugs of its own, which would pass for this one.
      const Features extra =
          withFeatures ? Features::draw(random, true).without(kDataFlow | unwanted) : Features();
      Case drawn{Recipe::of(*graph, wanted | extra, reduced.recipe.version, random.next()),
                 reduced.passes};
      if (isPack) drawn.packed.assign(reduced.packed.size(), drawn.recipe);
      const CaseTags has = CaseTags::of(drawn);
      if (tags.within(has)) return NearCopy{drawn, has};
    }
  }
  return std::nullopt;
}

}  // namespace cfgsmith
