// A formula with its names looked up and its arities checked, in a small core language.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <vector>

#include "alloy/relation.hpp"
#include "alloy/syntax.hpp"

namespace cfgsmith::alloy {

enum class Op : std::uint8_t {
  // Leaves and calls; `value` is a slot, a number, an atom, a helper, a word or a predicate.
  Variable,
  Number,
  Integers,
  Indices,
  Universe,
  Atom,
  Helper,
  Word,
  Predicate,
  Call,  // The operands are the callee's body, then the arguments.
  // Binders; `value` is the slot, and the operands are its value or domain, then the body.
  Let,
  Exists,
  Choose,         // Whether the body holds of some subset of the domain.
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
  Earlier,   // The pairs of a set's atoms whose first is the lower.
  Overload,  // The meanings of a name, until its context picks one. If `value`, the first wins
             // ties.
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

// A bit for each kind of atom that a column may hold. It only tells overloaded names apart.
using Sorts = std::uint64_t;
using Type = std::array<Sorts, kMaxArity>;
inline constexpr Sorts kBlockSort = 1;
inline constexpr Sorts kIntegerSort = 2;
inline constexpr Sorts kAnySort = ~Sorts{0};
inline constexpr Type kAnyType{kAnySort, kAnySort, kAnySort, kAnySort, kAnySort, kAnySort};

// The variable of a binder, or an overloaded name.
struct Origin {
  std::string name;
  Place place;
};

struct Term {
  Op op;
  unsigned arity;  // 0 for a formula.
  std::int64_t value;
  std::vector<const Term*> operands;
  Type type{};
  std::shared_ptr<const Origin> origin;

  // These follow from the operands, and count through calls.
  std::vector<std::uint32_t> freeSlots;  // Sorted.
  unsigned height = 1;
  bool chooses = false;
  bool readsHelpers = false;
  bool overloaded = false;

  // The empty conjunction is true, and the empty disjunction false.
  [[nodiscard]] bool isConstant(bool truth) const {
    return op == (truth ? Op::And : Op::Or) && operands.empty();
  }
  [[nodiscard]] bool isNumber() const {
    return op == Op::Number || op == Op::Summation || op >= Op::Count;
  }
};

using Terms = std::vector<const Term*>;

// Owns terms, at stable addresses.
using TermStore = std::deque<Term>;

}  // namespace cfgsmith::alloy
