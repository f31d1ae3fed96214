#pragma once

#include "alloy/model_file.hpp"
#include "cli/options.hpp"

namespace cfgsmith::cli {

// `check --where`, `--model` and `--command`: a user's own rules and predicate, on given graphs.
class UserRules {
 public:
  void declare(Options& options);
  // Reads them, once the options are parsed. Throws an InputError.
  void load(const RuleSet& builtIn);

  // Whether a file's `Valid` takes the place of the built-in rules.
  [[nodiscard]] bool replacesRules() const { return valid_.has_value(); }
  [[nodiscard]] std::vector<std::string_view> broken(const Graph& graph) const;
  // Given the built-in shape predicates that the graph does not meet.
  [[nodiscard]] PredicateSet unmet(const Graph& graph, PredicateSet builtIn) const;

  struct Outcome {
    bool holds;
    std::string witness;  // A JSON object, or empty.
  };
  // Of the predicate, if there is one.
  [[nodiscard]] std::optional<Outcome> ask(const Graph& graph) const;

 private:
  std::optional<std::string> where_;
  std::string modelPath_;
  std::string command_;
  std::optional<alloy::Formula> valid_;
  std::vector<alloy::NamedFormula> rules_;
  std::vector<std::pair<PredicateId, alloy::Formula>> shapes_;
  std::optional<alloy::Formula> sought_;
  bool seeksCounterexample_ = false;
};

}  // namespace cfgsmith::cli
