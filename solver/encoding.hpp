#pragma once

#include "model/structure.hpp"
#include "solver/symbolic_graph.hpp"

namespace cfgsmith {

using Encoding = Structure<SymbolicGraph>;

// The circuit for a predicate, from the same code that checks a given graph.
Bit holds(Encoding& encoding, PredicateId predicate);

// All of `hold` are true and all of `fail` false.
Bit matches(Encoding& encoding, const PredicateSet& hold, const PredicateSet& fail = {});

}  // namespace cfgsmith
