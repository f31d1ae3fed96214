// Alloy's values: relations over atoms, whose tuples are present or not by circuit.
// Over a given graph every circuit folds to a constant, so the same code checks and encodes.
#pragma once

#include <functional>

#include "solver/symbolic_set.hpp"

namespace cfgsmith::alloy {

// Atoms packed side by side, the first column highest. The arity is known from the formula. A
// relation of arity 0 is a truth value: it holds the empty tuple or nothing.
__extension__ using Tuple = unsigned __int128;
using Relation = SparseSet<Tuple>;

inline constexpr unsigned kAtomBits = 20;
inline constexpr unsigned kMaxArity = 6;

constexpr Tuple concatenated(Tuple left, Tuple right, unsigned rightArity = 1) {
  return left << (kAtomBits * rightArity) | right;
}
constexpr Tuple lastAtom(Tuple tuple) { return tuple & ((Tuple{1} << kAtomBits) - 1); }
constexpr Tuple firstAtom(Tuple tuple, unsigned arity) {
  return tuple >> (kAtomBits * (arity - 1));
}

// A block's atom is its number. Integers lie above all blocks, and helpers' atoms above those.
inline constexpr std::uint32_t kFirstHelperAtom = (1U << kAtomBits) - kMaxBlocks;
constexpr bool isInteger(Tuple atom) { return atom >= kMaxBlocks && atom < kFirstHelperAtom; }
Tuple integerAtom(std::int64_t value);
std::int64_t integerValue(Tuple atom);

// Throws an InputError in place of exhausting memory.
void requireRoom(std::size_t tuples);

Relation integers(std::int64_t low, std::int64_t high);
Relation identity(const Relation& atoms);
Relation earlier(const Relation& atoms);
Relation product(const Relation& left, const Relation& right, unsigned rightArity);
Relation join(const Relation& left, const Relation& right, unsigned rightArity);
Relation transposed(const Relation& pairs);
Relation closure(const Relation& pairs);
Relation overridden(const Relation& base, const Relation& replacement, unsigned arity);

// A number is a set that holds exactly one integer.
Relation count(const Relation& tuples);
Relation sum(const Relation& atoms);
Relation arithmetic(const Relation& left, const Relation& right,
                    const std::function<std::int64_t(std::int64_t, std::int64_t)>& operation);
Bit less(const Relation& left, const Relation& right);

}  // namespace cfgsmith::alloy
