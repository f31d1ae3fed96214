#include "alloy/term_builder.hpp"

#include <algorithm>

#include "alloy/world.hpp"

namespace cfgsmith::alloy {
namespace {

unsigned sharedArity(std::string_view symbol, std::span<const Term* const> operands,
                     const Place& place) {
  const unsigned arity = operands.front()->arity;
  for (const Term* operand : operands) {
    if (operand->arity == arity) continue;
    fail(place, "'{}' needs operands of one arity, not {} and {}", symbol, arity, operand->arity);
  }
  return arity;
}

}  // namespace

const Term* TermBuilder::make(Op op, unsigned arity, Terms operands, std::int64_t value) {
  Term term{op, arity, value, std::move(operands)};
  if (op == Op::Variable) term.freeSlots = {static_cast<std::uint32_t>(value)};
  for (std::size_t index = 0; index < term.operands.size(); ++index) {
    const Term& operand = *term.operands[index];
    term.height = std::max(term.height, operand.height + 1);
    if (op == Op::Call && index == 0) continue;
    for (const std::uint32_t slot : operand.freeSlots) {
      if (!binds(op) || index == 0 || slot != value) term.freeSlots.push_back(slot);
    }
  }
  std::ranges::sort(term.freeSlots);
  term.freeSlots.erase(std::unique(term.freeSlots.begin(), term.freeSlots.end()),
                       term.freeSlots.end());
  return &store_->emplace_back(std::move(term));
}

// Mentions of one word share a term, so that it is evaluated once.
const Term* TermBuilder::word(std::size_t index, Terms arguments) {
  const auto fresh = [&] {
    return make(Op::Word, vocabulary()[index].arity, arguments, static_cast<std::int64_t>(index));
  };
  if (!arguments.empty()) return fresh();
  plainWords_.resize(vocabulary().size());
  if (plainWords_[index] == nullptr) plainWords_[index] = fresh();
  return plainWords_[index];
}

const Term* TermBuilder::universe() {
  if (universe_ == nullptr) universe_ = make(Op::Union, 1, {word(0), make(Op::Integers, 1)});
  return universe_;
}

const Term* TermBuilder::formula(const Term* term, const Place& place) {
  if (term->arity != 0) fail(place, "expected a formula, found a set, relation or number");
  return term;
}

const Term* TermBuilder::set(const Term* term, const Place& place) {
  if (term->arity == 0) fail(place, "expected a set or number, found a formula");
  if (term->arity > 1) fail(place, "expected a set or number, found a relation");
  return term;
}

const Term* TermBuilder::number(const Term* term, const Place& place) {
  if (term->op == Op::Number || term->op == Op::Summation || term->op >= Op::Count) return term;
  if (term->op == Op::Word) fail(place, "expected a number, found blocks; # counts them");
  return make(Op::Sum, 1, {set(term, place)});
}

const Term* TermBuilder::apply(std::string_view symbol, const Terms& operands, const Place& place) {
  if (symbol == "else") {
    formula(operands[0], place);
    return make(Op::IfElse, sharedArity(symbol, std::span(operands).subspan(1), place), operands);
  }
  if (const Term* term = logical(symbol, operands, place)) return term;
  for (const Term* operand : operands) {
    if (operand->arity == 0) fail(place, "'{}' needs a set or relation, not a formula", symbol);
  }
  if (operands.size() == 1) return unary(symbol, operands[0], place);
  if (const Term* term = comparison(symbol, operands, place)) return term;
  const Term* term = binary(symbol, operands, place);
  if (term->arity == 0) fail(place, "cannot join two sets");
  if (term->arity > kMaxArity) fail(place, "arity is limited to {}", kMaxArity);
  return term;
}

const Term* TermBuilder::logical(std::string_view symbol, const Terms& operands,
                                 const Place& place) {
  const auto connect = [&](Op op, const Terms& parts) {
    for (const Term* operand : operands) formula(operand, place);
    return make(op, 0, parts);
  };
  if (symbol == "!") return connect(Op::Not, operands);
  if (symbol == "&&") return connect(Op::And, operands);
  if (symbol == "||") return connect(Op::Or, operands);
  if (symbol == "<=>") return connect(Op::Iff, operands);
  if (symbol == "=>") return connect(Op::Or, {negation(operands[0]), operands[1]});
  return nullptr;
}

const Term* TermBuilder::unary(std::string_view symbol, const Term* operand, const Place& place) {
  if (symbol == "#") return make(Op::Count, 1, {operand});
  if (symbol == "some") return make(Op::Some, 0, {operand});
  if (symbol == "no") return negation(unary("some", operand, place));
  if (symbol == "lone") return make(Op::Lone, 0, {operand});
  if (symbol == "one") {
    return make(Op::And, 0, {unary("some", operand, place), unary("lone", operand, place)});
  }
  if (operand->arity != 2) fail(place, "'{}' needs a binary relation", symbol);
  if (symbol == "~") return make(Op::Transpose, 2, {operand});
  const Term* closed = make(Op::Closure, 2, {operand});
  return symbol == "^" ? closed : make(Op::Union, 2, {closed, make(Op::Identity, 2, {universe()})});
}

const Term* TermBuilder::comparison(std::string_view symbol, const Terms& operands,
                                    const Place& place) {
  const auto isLess = [&](std::size_t low) {
    return make(Op::Less, 0, {number(operands[low], place), number(operands[1 - low], place)});
  };
  if (symbol == "<") return isLess(0);
  if (symbol == ">") return isLess(1);
  if (symbol == ">=") return negation(isLess(0));
  if (symbol == "<=") return negation(isLess(1));
  if (symbol != "in" && symbol != "=") return nullptr;
  sharedArity(symbol, operands, place);
  return make(symbol == "in" ? Op::In : Op::Equal, 0, operands);
}

const Term* TermBuilder::binary(std::string_view symbol, const Terms& operands,
                                const Place& place) {
  const unsigned left = operands[0]->arity;
  const unsigned right = operands[1]->arity;
  if (symbol == "->") return make(Op::Product, left + right, operands);
  if (symbol == ".") return make(Op::Join, left + right - 2, operands);
  if (symbol == "<:") return make(Op::Domain, right, {set(operands[0], place), operands[1]});
  if (symbol == ":>") return make(Op::Range, left, {operands[0], set(operands[1], place)});
  const Op op = symbol == "+"   ? Op::Union
                : symbol == "-" ? Op::Difference
                : symbol == "&" ? Op::Intersection
                                : Op::Override;
  return make(op, sharedArity(symbol, operands, place), operands);
}

}  // namespace cfgsmith::alloy
