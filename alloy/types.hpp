// As much of Alloy's typing as tells apart two things with one name, such as the `next` of an
// ordering and the `next` of the integers.
#pragma once

#include "alloy/term_builder.hpp"

namespace cfgsmith::alloy {

// From its operands. Variables, atoms and helpers keep the type that they were given.
Type typeOf(const Term& term);

// Whether the term may share a tuple with a relation of this type.
bool mayMeet(const Term& term, const Type& type);
bool mayJoin(const Term& left, const Term& right);

// The term less those meanings of its overloaded names that could not matter, where only tuples of
// the wanted type do.
const Term* narrowed(TermBuilder& terms, const Term* term, const Type& wanted = kAnyType);

// The term with one meaning for each name. Throws an InputError if a name stays ambiguous.
const Term* settled(TermBuilder& terms, const Term* term);

}  // namespace cfgsmith::alloy
