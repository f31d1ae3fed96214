#include "cli/user_rules.hpp"

namespace cfgsmith::cli {
namespace {

// A given graph is judged whole, whatever length of sequence the scope allows. With `roomy`, a
// sequence can also hold every block, and `Int` their number.
const alloy::Formula& fitted(const alloy::Formula& formula, const Graph& graph,
                             std::optional<alloy::Formula>& widened, bool roomy = false) {
  const auto width = [](const Block& block) {
    return static_cast<std::uint32_t>(block.succ.size());
  };
  const std::uint32_t widest = width(*std::ranges::max_element(graph.blocks, {}, width));
  const std::uint32_t most = std::max(widest, roomy ? graph.size() : 0);
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): its caller holds the formula.
  if (most <= formula.bounds.sequenceLength) return formula;
  alloy::Bounds& bounds = widened.emplace(formula).bounds;
  bounds.sequenceLength = std::max(bounds.sequenceLength, formula.root->chooses ? most : widest);
  bounds.bitWidth = std::max(bounds.bitWidth, static_cast<unsigned>(std::bit_width(most)) + 1);
  return *widened;
}

bool holdsWhole(const alloy::Formula& formula, const Graph& graph) {
  std::optional<alloy::Formula> widened;
  return alloy::holdsFor(fitted(formula, graph, widened), graph);
}

}  // namespace

void UserRules::declare(Options& options) {
  options.text("--where", where_, "A formula in Alloy syntax; the status says whether it holds")
      .text("--model", modelPath_, "An .als file, whose Valid and facts replace the built-in rules")
      .excludes("--rules")
      .text("--command", command_,
            "A command of that file, to evaluate or to give --where its scopes");
}

void UserRules::load(const RuleSet& builtIn) {
  if (modelPath_.empty()) {
    if (!command_.empty()) throw InputError("--command needs --model");
    if (where_.has_value()) sought_ = builtInFormula(*where_, builtIn);
    return;
  }
  alloy::ModelFile model(modelPath_);
  alloy::Command command = command_.empty() ? model.defaultCommand() : model.command(command_);
  if (where_.has_value()) {
    command.isCheck = false;
    command.body = alloy::parseFormula(*where_, "--where");
  }
  if (where_.has_value() || !command_.empty()) sought_ = model.sought(command);
  seeksCounterexample_ = command.isCheck;
  if (!model.defines("Valid")) {
    if (sought_) return;
    throw InputError("{}: it has no predicate Valid; name one with --where or --command",
                     modelPath_);
  }
  command.isCheck = false;
  command.body = alloy::parseFormula("Valid", modelPath_);
  valid_ = model.sought(command);
  rules_ = model.rules(command);
  for (PredicateId id = 0; id < predicates().size(); ++id) {
    const std::string_view name = predicates()[id].name;
    if (predicates()[id].role == Role::Shape && model.defines(name)) {
      shapes_.emplace_back(id, model.formula(name, command));
    }
  }
}

std::vector<std::string_view> UserRules::broken(const Graph& graph) const {
  std::vector<std::string_view> names;
  if (holdsWhole(*valid_, graph)) return names;
  for (const auto& [name, rule] : rules_) {
    if (std::ranges::count(names, name) == 0 && !holdsWhole(rule, graph)) names.emplace_back(name);
  }
  // Each may hold of some helpers, though no helpers suit them all.
  if (names.empty()) names.emplace_back("Valid");
  return names;
}

PredicateSet UserRules::unmet(const Graph& graph, PredicateSet builtIn) const {
  for (const auto& [id, shape] : shapes_) builtIn[id] = !holdsWhole(shape, graph);
  return builtIn;
}

std::optional<UserRules::Outcome> UserRules::ask(const Graph& graph) const {
  if (!sought_) return std::nullopt;
  std::optional<alloy::Formula> widened;
  const alloy::Formula& formula = fitted(*sought_, graph, widened, command_.empty());
  const bool found = alloy::holdsFor(formula, graph);
  const std::string witness = found ? alloy::witnessFor(formula, graph).value() : "";
  return Outcome{found != seeksCounterexample_, witness == "{}" ? "" : witness};
}

}  // namespace cfgsmith::cli
