#include "cli/test_options.hpp"

#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include "cli/output.hpp"
#include "emit/amber.hpp"
#include "model/check.hpp"
#include "support/spelling.hpp"

namespace cfgsmith::cli {
namespace {

std::vector<BlockId> parsePath(const std::string& text) {
  std::vector<BlockId> path;
  for (const std::string& item : commaSeparated({text})) {
    if (!absl::SimpleAtoi(item, &path.emplace_back()))
      throw InputError("--path: '{}' is not a block number", item);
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
  const auto modelFailures = explain(graph, kModel);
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
  if (const auto doubts = explain(trimmed, kSpecification); !doubts.empty()) {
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

std::vector<BlockId> TestOptions::firstPath(const Graph& graph) const {
  if (paths_.empty()) return {};
  std::vector<BlockId> path = parsePath(paths_[0]);
  choicesAlong(graph, path);
  return path;
}

std::optional<Recipe> TestOptions::recipeFor(const Imported& imported, std::uint64_t index,
                                             bool forAmber) const {
  Random random(seed_, index);
  const bool drawn = features_ == "portable" || features_ == "any";
  Features features = drawn                 ? Features::draw(random, features_ == "portable")
                      : features_ == "none" ? Features()
                                            : Features::named(commaSeparated({features_}));
  if (drawn && forAmber) features = features.without(kBeyondAmber);
  if (!paths_.empty()) {
    using enum Feature;
    const Features steering{Constants,    SpecConstants, UniformConditions,
                            CountedLoops, Calls,         Lockstep};
    if (!drawn && features.without(steering) != features) {
      throw InputError("--path cannot go with the features {}", fmt::join(steering.names(), ", "));
    }
    features = features.without(steering);
  }
  std::optional<Graph> graph = testableGraph(imported);
  if (!graph) return std::nullopt;
  Recipe recipe = Recipe::of(std::move(*graph), features, version(), random.next());
  for (const std::string& path : paths_)
    recipe.choices.push_back(choicesAlong(recipe.subject(), parsePath(path)));
  return recipe;
}

}  // namespace cfgsmith::cli
