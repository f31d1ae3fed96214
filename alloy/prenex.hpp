#pragma once

#include "alloy/term_builder.hpp"

namespace cfgsmith::alloy {

// A formula as `some v1, v2, ... | c1 && c2 && ...`. The values of these outermost variables are
// its witnesses, and a solver can choose them where unrolling would take too long.
struct Prenex {
  struct Variable {
    Op binder;  // Exists for an atom, Choose for a relation, and Let for a name of `domain` itself.
    const Term* term;
    const Term* domain;  // Over earlier variables.
    std::string name;
  };

  std::vector<Variable> variables;
  Terms conjuncts;
  bool contradictory = false;  // One conjunct is the negation of another.
  unsigned nesting = 0;  // The most atoms that unrolling the formula as written binds at once.
};

// Throws an InputError if the formula speaks of all subsets, which no choice of one can settle.
Prenex prenexOf(TermBuilder& terms, const Term* formula);

}  // namespace cfgsmith::alloy
