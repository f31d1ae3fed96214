#pragma once

#include <absl/container/flat_hash_map.h>

#include "alloy/term_builder.hpp"
#include "model/predicate.hpp"

namespace cfgsmith::alloy {

// The term with other operands, and constant formulas folded away.
const Term* folded(TermBuilder& terms, const Term& term, Terms operands);

// Built-in predicates that are true, and false, wherever a formula holds.
struct Implied {
  PredicateSet hold;
  PredicateSet fail;
};
// The terms in `likenesses` are taken for the predicates given.
using Likenesses = absl::flat_hash_map<const Term*, PredicateId>;
Implied impliedBy(const Term* formula, const Likenesses& likenesses = {});

// What is left of a formula once those are known.
const Term* assuming(TermBuilder& terms, const Term* formula, const Implied& known);

}  // namespace cfgsmith::alloy
