#include "cli/test_options.hpp"

#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include "cli/output.hpp"
#include "emit/amber.hpp"
#include "model/check.hpp"
#include "support/spelling.hpp"

namespace cfgsmith::cli {
namespace {

// A block of a module goes by its number, or by its id.
std::vector<BlockId> parsePath(const std::string& text, std::span<const std::string> names) {
  std::vector<BlockId> path;
  for (const std::string& item : commaSeparated({text})) {
    const auto named = std::ranges::find_if(
        names, [&](const std::string& name) { return name.substr(0, name.find(' ')) == item; });
    path.push_back(static_cast<BlockId>(named - names.begin()));
    if (named == names.end() && !absl::SimpleAtoi(item, &path.back()))
      throw InputError("--path: '{}' is not a block number{}", item, names.empty() ? "" : " or id");
  }
  return path;
}

// The model ignores unreachable blocks, but no module may hold just any.
std::optional<Graph> testableGraph(const Imported& imported) {
  static const PredicateSet kModel = RuleSet::model().rules();
  static const PredicateSet kSpecification = RuleSet::specification().valid();
  const Graph& graph = imported.graph;
  const std::string& origin = imported.origin;
  if (clearlyValid(graph)) return graph;
  const auto modelFailures = explain(graph, kModel, imported.blockNames());
  if (!modelFailures.empty()) {
    say("{}: no test, as the graph is not valid: {}.", origin, modelFailures[0].sentence);
    return std::nullopt;
  }
  BlockList reachable = structuralOrder(graph);
  std::ranges::sort(reachable);
  Graph trimmed = reordered(graph, reachable);
  if (trimmed.size() < graph.size()) {
    say("{}: the test leaves out the unreachable blocks, which the specification may not allow.",
        origin);
  }
  std::vector<std::string> names;
  for (const BlockId id : imported.module ? reachable : BlockList())
    names.push_back(imported.blockNames()[id]);
  if (const auto doubts = explain(trimmed, kSpecification, names); !doubts.empty()) {
    say("{}: valid in the model, but a driver may refuse it: {}.", origin, doubts[0].sentence);
  }
  return trimmed;
}

}  // namespace

void TestOptions::declare(Options& options) {
  options.number("--seed", seed_, 0, kAnyNumber, "Decides features and paths (default: 0)")
      .text("--features", features_,
            fmt::format("portable or any, for a random mix; none; or a list of: {}",
                        fmt::join(namesIn(kFeatures), ", ")))
      .version(version_, "The SPIR-V version to write (default: 1.0)")
      .texts("--path", paths_,
             "The blocks that one invocation visits, such as 0,1,2,1,3; may repeat");
}

std::vector<BlockId> TestOptions::firstPath(const Imported& imported) const {
  if (paths_.empty()) return {};
  std::vector<BlockId> path = parsePath(paths_[0], imported.blockNames());
  choicesAlong(imported.graph, path, imported.blockNames());
  return path;
}

std::optional<Recipe> TestOptions::recipeFor(const Imported& imported, std::uint64_t index,
                                             bool forAmber) const {
  Random random(seed_, index);
  CallGraph shader = imported.seed().shader;
  const FeatureChoice choice(features_);
  Features features = choice.draw(random, forAmber ? kBeyondAmber | kOnlyOnRequest : Features(),
                                  !shader.calls.empty());
  if (!paths_.empty()) {
    using enum Feature;
    const Features steering{
        Constants,      SpecConstants,      UniformConditions, CountedLoops, Calls,        Lockstep,
        SpecOperations, ComputedConditions, RelatedConditions, Induction,    OutParameters};
    if (choice.named().without(steering) != choice.named()) {
      throw InputError("--path cannot go with the features {}", fmt::join(steering.names(), ", "));
    }
    features = features.without(steering);
  }
  std::optional<Graph> graph = testableGraph(imported);
  if (!graph) return std::nullopt;
  // Leaving blocks out renumbers the rest.
  const bool isWhole = *graph == imported.graph;
  if (!isWhole) shader = CallGraph::of(std::move(*graph));
  const auto names = isWhole ? imported.blockNames() : std::span<const std::string>();
  Recipe recipe = Recipe::of(shader, features, version(), random.next());
  for (const std::string& path : paths_)
    recipe.routes.push_back({choicesAlong(recipe.subject(), parsePath(path, names), names),
                             static_cast<std::uint32_t>(random.next())});
  return recipe;
}

}  // namespace cfgsmith::cli
