#include "alloy/types.hpp"

#include <algorithm>

#include "alloy/world.hpp"

namespace cfgsmith::alloy {
namespace {

template <class Combine>
Type columnwise(Type left, const Type& right, Combine combine) {
  std::ranges::transform(left, right, left.begin(), combine);
  return left;
}

// The first `kept` columns of `left`, then those of `right` from `skipped` on.
Type spliced(Type left, unsigned kept, const Type& right, unsigned skipped = 0) {
  for (unsigned column = kept; column < kMaxArity; ++column) {
    const unsigned from = column - kept + skipped;
    left[column] = from < kMaxArity ? right[from] : 0;
  }
  return left;
}

Type unionOf(std::span<const Term* const> terms) {
  Type result{};
  for (const Term* term : terms) result = columnwise(result, term->type, std::bit_or());
  return result;
}

// What matters of one operand, given what matters of the whole.
Type wantedOf(const Term& term, std::size_t index, const Type& wanted) {
  const Term& first = *term.operands.front();
  const Term& last = *term.operands.back();
  switch (term.op) {
    case Op::In:
    case Op::Equal:
    case Op::Intersection:
      return columnwise(term.arity == 0 ? kAnyType : wanted, (index == 0 ? last : first).type,
                        std::bit_and());
    case Op::Difference: return index == 0 ? wanted : first.type;
    case Op::IfElse: return index == 0 ? kAnyType : wanted;
    case Op::Overload:
    case Op::Union:
    case Op::Override:
    case Op::Closure: return wanted;
    case Op::Transpose: return {wanted[1], wanted[0]};
    case Op::Product: return spliced(wanted, 0, wanted, index == 0 ? 0 : first.arity);
    case Op::Join:
      return index == 0 ? spliced(wanted, first.arity - 1, last.type)
                        : spliced({first.type[first.arity - 1]}, 1, wanted, first.arity - 1);
    case Op::Domain: return index == 0 ? last.type : spliced(first.type, 1, wanted, 1);
    case Op::Range:
      return index == 0 ? spliced(wanted, first.arity - 1, last.type)
                        : Type{first.type[first.arity - 1]};
    default: return kAnyType;
  }
}

}  // namespace

Type typeOf(const Term& term) {
  if (term.arity == 0) return {};
  if (term.isNumber()) return {kIntegerSort};
  const auto operand = [&](std::size_t index) -> const Type& { return term.operands[index]->type; };
  switch (term.op) {
    case Op::Integers:
    case Op::Indices: return {kIntegerSort};
    case Op::Universe: return {kAnySort};
    case Op::Word: return {kBlockSort, term.arity == 3 ? kIntegerSort : kBlockSort, kBlockSort};
    case Op::Call:
    case Op::Difference:
    case Op::Range:
    case Op::Closure: return operand(0);
    case Op::Let:
    case Op::Domain: return operand(1);
    case Op::IfElse:
    case Op::Union:
    case Op::Override:
    case Op::Overload: return unionOf(term.operands);
    case Op::Intersection: return columnwise(operand(0), operand(1), std::bit_and());
    case Op::Comprehension:
    case Op::Product: return spliced(operand(0), term.operands[0]->arity, operand(1));
    case Op::Join:
      return mayJoin(*term.operands[0], *term.operands[1])
                 ? spliced(operand(0), term.operands[0]->arity - 1, operand(1), 1)
                 : Type();
    case Op::Transpose: return {operand(0)[1], operand(0)[0]};
    case Op::Identity:
    case Op::Earlier: return {operand(0)[0], operand(0)[0]};
    default: return term.type;
  }
}

bool mayMeet(const Term& term, const Type& type) {
  for (unsigned column = 0; column < term.arity; ++column) {
    if ((term.type[column] & type[column]) == 0) return false;
  }
  return true;
}

bool mayJoin(const Term& left, const Term& right) {
  return left.arity > 0 && (left.type[left.arity - 1] & right.type[0]) != 0;
}

const Term* narrowed(TermBuilder& terms, const Term* term, const Type& wanted) {
  if (!term->overloaded) return term;
  Terms operands;
  for (std::size_t index = 0; index < term->operands.size(); ++index) {
    const Term* operand = term->operands[index];
    if (term->op == Op::Overload && !mayMeet(*operand, wanted)) continue;
    operands.push_back(narrowed(terms, operand, wantedOf(*term, index, wanted)));
  }
  if (term->op == Op::Overload && operands.size() < 2) return operands.empty() ? term : operands[0];
  return terms.with(*term, std::move(operands));
}

const Term* settled(TermBuilder& terms, const Term* term) {
  if (!term->overloaded) return term;
  if (term->op == Op::Overload) {
    if (term->value != 0) return settled(terms, term->operands[0]);
    fail(term->origin->place,
         "{0} has several meanings here; qualify it, as in alias/{0} or (Signature <: {0})",
         term->origin->name);
  }
  Terms operands;
  for (const Term* operand : term->operands) operands.push_back(settled(terms, operand));
  return terms.with(*term, std::move(operands));
}

}  // namespace cfgsmith::alloy
