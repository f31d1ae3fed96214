#pragma once

#include <optional>
#include <string>
#include <vector>

#include "alloy/simplify.hpp"
#include "alloy/witness.hpp"

namespace cfgsmith {

// What a graph must satisfy: built-in predicates, and a formula for anything else.
struct Constraint {
  PredicateSet hold;
  PredicateSet fail;
  std::optional<alloy::Formula> formula;
  // Built-in predicates that probably hold or fail. They steer the search, and never judge.
  PredicateSet likely;
  PredicateSet unlikely;
  std::uint32_t maxSuccessors = 4;

  // What a formula implies of the built-in predicates, and the rest of it.
  static Constraint of(alloy::TermBuilder& terms, const alloy::Term* root, alloy::Bounds bounds,
                       std::shared_ptr<const alloy::Helpers> helpers = {});

  // On the face of it.
  [[nodiscard]] bool isContradictory() const {
    return (hold & fail).any() || (formula && formula->prenex.contradictory);
  }
  [[nodiscard]] bool satisfiedBy(const Graph& graph, const alloy::Naming& naming = {}) const;
  // The part that needs no formula.
  [[nodiscard]] bool builtInsSatisfiedBy(const Graph& graph) const;
  [[nodiscard]] Bit encode(Encoding& encoding) const;
};

inline constexpr std::string_view kDefaultFormula =
    "Valid && Vibrant && MoreInteresting && Block = StructurallyReachableBlock";

// A formula over the built-in vocabulary, alone.
alloy::Formula builtInFormula(std::string_view formula, const RuleSet& rules = RuleSet::model(),
                              alloy::Bounds bounds = {});

// The same, with the model's facts.
Constraint where(std::string_view formula, const RuleSet& rules = RuleSet::model(),
                 std::uint32_t maxSuccessors = 4);

// Fully reachable graphs that break exactly the named rules.
Constraint violating(const std::vector<std::string>& names, const RuleSet& rules = RuleSet::model(),
                     std::uint32_t maxSuccessors = 4);

}  // namespace cfgsmith
