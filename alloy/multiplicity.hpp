#pragma once

#include "alloy/term_builder.hpp"

namespace cfgsmith::alloy {

// What a declaration, or the right side of `in`, allows: a relation and how much of it.
struct Bound {
  const Term* all;  // Every tuple that it may hold.
  std::string multiplicity;
  std::vector<Bound> sides;  // Of an arrow with multiplicities in it, or of a sequence.

  [[nodiscard]] bool isAtom() const { return all->arity == 1 && multiplicity == "one"; }
};

// The formula that a value is within the bound and has its multiplicities. New variables take
// their slots from `slots`.
const Term* conforms(TermBuilder& terms, const Term* value, const Bound& bound, std::int64_t& slots,
                     const Place& place);

}  // namespace cfgsmith::alloy
