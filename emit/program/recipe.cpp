#include "emit/program/recipe.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "generator/growth/grower.hpp"
#include "model/check.hpp"
#include "model/graph_json.hpp"
#include "model/traversal.hpp"
#include "spirv/builder.hpp"
#include "spirv/module_rules.hpp"
#include "support/error.hpp"

namespace cfgsmith {
namespace {

Graph growCompanion(BlockId mostBlocks, Random& random) {
  while (true) {
    const BlockId size = random.between(1, mostBlocks);
    Graph graph =
        grow(size, Policy::draw({.vibrant = true, .maxSuccessors = 3}, size, random), random);
    if (terminates(graph) && clearlyValid(graph, kNewestSpirv)) return graph;
  }
}

// The extra rules of SPV_KHR_maximal_reconvergence. It knows only the structured ways out of a
// construct, so in a doubtful graph invocations could wait for each other for ever.
bool allowsMaximalReconvergence(const Graph& graph) {
  return clearlyValid(graph, kNewestSpirv) && forbiddenJoin(graph).empty();
}

// SPIR-V 1.6 forbids equal labels, so graphs that have them get the version before.
SpirvVersion versionAllowing(const std::vector<Graph>& functions, SpirvVersion asked) {
  static const PredicateSet kNewestOnly = withRole(Role::Version16Rule);
  const auto suitsNewest = [](const Graph& function) { return matches(function, kNewestOnly); };
  if (asked == kNewestSpirv && !std::ranges::all_of(functions, suitsNewest)) --asked.minor;
  return asked;
}

// Data flow in a huge graph could use up the ids that a module may have.
Features suitedTo(const Features& features, std::size_t blocks) {
  constexpr std::size_t kMostBlocksWithData = 10'000;
  constexpr std::size_t kMostBlocksWithManyVariables = 1000;
  return features.consistent()
      .without(blocks > kMostBlocksWithData ? kDataFlow : Features())
      .without(blocks > kMostBlocksWithManyVariables ? Features{Feature::ManyVariables}
                                                     : Features());
}

}  // namespace

Recipe Recipe::of(Graph graph, Features features, SpirvVersion version, std::uint64_t seed) {
  constexpr BlockId kLargestCompanion = 8;
  constexpr SpirvVersion kOldestWithSubgroups{3};
  const BlockId companionSize = std::clamp(graph.size() - 1, 1U, kLargestCompanion);
  features = suitedTo(features, graph.size());
  Recipe recipe{{std::move(graph)}, features, version, seed};
  if (recipe.features.has(Feature::Calls)) {
    Random random(seed, 0);
    for (std::uint32_t companions = random.between(1, 2); companions > 0; --companions) {
      recipe.functions.push_back(growCompanion(companionSize, random));
    }
    std::swap(recipe.functions[0], random.pick(recipe.functions));
  }
  if (recipe.features.has(Feature::Ballots)) {
    recipe.features.set(Feature::Ballots, recipe.isConsistent());
    recipe.version = std::max(version, kOldestWithSubgroups);
  }
  recipe.version = versionAllowing(recipe.functions, recipe.version);
  return recipe;
}

Recipe Recipe::of(const CallGraph& shader, Features features, SpirvVersion version,
                  std::uint64_t seed) {
  CallGraph kept;
  if (features.consistent().has(Feature::Calls) && !shader.calls.empty())
    kept = shader.within(
        [](const Graph& callee) { return clearlyValid(callee) && terminates(callee); });
  if (kept.calls.empty()) return of(shader.functions[0], features, version, seed);
  // Where ballots may go is worked out only for a block that makes one call.
  Recipe recipe{kept.functions, suitedTo(features.without({Feature::Ballots}), kept.blockCount()),
                versionAllowing(kept.functions, version), seed};
  for (const auto& [caller, block, callee] : kept.calls)
    recipe.calls.push_back(
        {recipe.tagOf(caller, block), recipe.tagOf(callee, kept.functions[callee].entry)});
  return recipe;
}

const Graph& Recipe::subject() const {
  return *std::ranges::max_element(functions, {}, &Graph::size);
}

BlockId Recipe::blockCount() const {
  BlockId blocks = 0;
  for (const Graph& function : functions) blocks += function.size();
  return blocks;
}

std::uint32_t Recipe::tagOf(std::size_t function, BlockId block) const {
  return function < tags.size() && block < tags[function].size()
             ? tags[function][block]
             : static_cast<std::uint32_t>(function) * kMaxBlocks + block;
}

Random Recipe::streamOf(std::size_t function, BlockId block, Feature feature) const {
  // The seed's lower streams belong to the recipe and the paths.
  constexpr std::uint32_t kFirstStream = 256;
  return {seed, std::uint64_t{tagOf(function, block)} << 32 | kFirstStream |
                    static_cast<std::uint32_t>(feature)};
}

std::optional<Random> Recipe::sometimes(std::size_t function, BlockId block, Feature feature,
                                        std::uint32_t odds) const {
  if (!features.has(feature)) return std::nullopt;
  Random random = streamOf(function, block, feature);
  return random.oneIn(odds) ? std::optional(random) : std::nullopt;
}

std::vector<Call> Recipe::givenCalls() const {
  if (calls.empty()) return {};
  absl::flat_hash_map<std::uint32_t, std::pair<std::uint32_t, BlockId>> sites;
  // A function's tags share their high part, which outlasts the block that was its entry.
  absl::flat_hash_map<std::uint32_t, std::uint32_t> callees;
  for (std::uint32_t index = 0; index < functions.size(); ++index) {
    callees[tagOf(index, functions[index].entry) / kMaxBlocks] = index;
    for (BlockId id = 0; id < functions[index].size(); ++id) sites[tagOf(index, id)] = {index, id};
  }
  std::vector<Call> given;
  for (const auto& [from, to] : calls) {
    const auto site = sites.find(from);
    const auto callee = callees.find(to / kMaxBlocks);
    if (site != sites.end() && callee != callees.end() && site->second.first < callee->second)
      given.push_back({site->second.first, site->second.second, callee->second});
  }
  return given;
}

bool Recipe::isConsistent() const {
  return !features.has(Feature::Ballots) ||
         std::ranges::all_of(functions, allowsMaximalReconvergence);
}

std::string describe(const Recipe& recipe) {
  const std::vector<std::string> names = recipe.features.names();
  return fmt::format(
      "Made by cfgsmith from the graph {}\nFeatures: {}. Test seed: {}.", toJson(recipe.subject()),
      names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", ")), recipe.seed);
}

bool terminates(const Graph& graph) {
  const BlockList live = reversePostorder(branchEdges(graph), graph.entry);
  return std::ranges::any_of(live, [&](BlockId block) { return graph[block].succ.empty(); });
}

bool clearlyValid(const Graph& graph, SpirvVersion version) {
  static const PredicateSet kNewest = RuleSet::specification(kNewestSpirv).valid();
  static const PredicateSet kOlder = RuleSet::specification().valid();
  return matches(graph, version == kNewestSpirv ? kNewest : kOlder);
}

Choices choicesAlong(const Graph& graph, const std::vector<BlockId>& path,
                     std::span<const std::string> blockNames) {
  const auto name = [&](BlockId id) {
    return id < blockNames.size() ? blockNames[id] : std::to_string(id);
  };
  if (path.empty() || path[0] != graph.entry) {
    throw InputError("the path must start at the entry, block {}", name(graph.entry));
  }
  Choices choices;
  for (std::size_t step = 1; step < path.size(); ++step) {
    const Block& from = graph[path[step - 1]];
    const auto* const slot = std::ranges::find(from.succ, path[step]);
    if (slot == from.succ.end()) {
      throw InputError("the path goes from block {} to block {}, which is not a branch",
                       name(path[step - 1]), name(path[step]));
    }
    if (from.succ.size() > 1 || endsInSwitch(from)) {
      choices.push_back(static_cast<std::uint32_t>(slot - from.succ.begin()));
    }
  }
  if (!graph[path.back()].succ.empty())
    throw InputError("the path ends at block {}, which does not return", name(path.back()));
  return choices;
}

}  // namespace cfgsmith
