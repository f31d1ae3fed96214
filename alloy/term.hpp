// A formula with its names looked up and its arities checked, in a small core language.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

namespace cfgsmith::alloy {

enum class Op : std::uint8_t {
  // Leaves and calls; `value` is a slot, a number, a word or a predicate.
  Variable,
  Number,
  Integers,
  Indices,
  Word,
  Predicate,
  Call,  // The operands are the callee's body, then the arguments.
  // Binders; `value` is the slot, and the operands are its value or domain, then the body.
  Let,
  Exists,
  Comprehension,  // Each atom of the domain, times the body's relation.
  Summation,
  // Formulas.
  Not,
  And,
  Or,
  Iff,
  Some,
  Lone,
  In,
  Equal,
  Less,
  // Relations.
  IfElse,
  Union,
  Difference,
  Intersection,
  Override,
  Product,
  Join,
  Domain,
  Range,
  Transpose,
  Closure,
  Identity,
  // Numbers.
  Count,
  Sum,
  Plus,
  Minus,
  Times,
  Quotient,
  Remainder,
};

constexpr bool binds(Op op) { return op >= Op::Let && op <= Op::Summation; }

struct Term {
  Op op;
  unsigned arity;  // 0 for a formula.
  std::int64_t value;
  std::vector<const Term*> operands;
  std::vector<std::uint32_t> freeSlots;  // Sorted.
  unsigned height = 1;                   // Counting through calls.
};

// Owns terms, at stable addresses.
using TermStore = std::deque<Term>;

}  // namespace cfgsmith::alloy
