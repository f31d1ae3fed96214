// `some disj b1, b2, ...: Block | branch = ...` spells a graph out. Since blocks differ only by
// name, the variables can be taken to be blocks 0, 1, ..., and such conjuncts then fix the edges.
#pragma once

#include "alloy/formula.hpp"

namespace cfgsmith::alloy {

struct Pins {
  explicit Pins(const Formula& formula);

  // The longest run of outermost variables that are distinct blocks.
  Terms variables;
  // Those that speak of nothing but these and the edges, and follow no path.
  Terms conjuncts;

  // Graphs of this size in any numbering, less the branches that `branch = ...` rules out; none if
  // that leaves too many choices for one circuit.
  [[nodiscard]] std::optional<Space> space(const Formula& formula, BlockId size,
                                           std::size_t maxSuccessors) const;
  // The conjuncts, where the i-th variable is block i. There must be enough blocks.
  [[nodiscard]] Bit encode(const Formula& formula, GraphVariables& graph) const;
};

}  // namespace cfgsmith::alloy
