#include "alloy/term_builder.hpp"

#include <algorithm>

#include "alloy/types.hpp"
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
  return make({op, arity, value, std::move(operands)});
}

const Term* TermBuilder::with(const Term& term, Terms operands) {
  if (operands == term.operands) return &term;
  return make({term.op, term.arity, term.value, std::move(operands), term.type, term.origin});
}

const Term* TermBuilder::rewritten(const Term* term, Rewrites& done, const Rebuild& rebuild) {
  if (const auto found = done.find(term); found != done.end()) return found->second;
  Terms operands = term->operands;
  for (const Term*& operand : operands) operand = rewritten(operand, done, rebuild);
  const Term* result = rebuild(*term, std::move(operands));
  return done[term] = result;
}

const Term* TermBuilder::make(Term term) {
  const Op op = term.op;
  term.type = typeOf(term);
  term.chooses = op == Op::Choose;
  term.readsHelpers = op == Op::Helper || op == Op::Universe;
  term.overloaded = op == Op::Overload;
  if (op == Op::Variable) {
    term.freeSlots = {static_cast<std::uint32_t>(term.value)};
    slotCount_ = std::max(slotCount_, term.value + 1);
  }
  for (std::size_t index = 0; index < term.operands.size(); ++index) {
    const Term& operand = *term.operands[index];
    term.height = std::max(term.height, operand.height + 1);
    term.chooses |= operand.chooses;
    term.readsHelpers |= operand.readsHelpers;
    term.overloaded |= operand.overloaded;
    if (op == Op::Call && index == 0) continue;
    for (const std::uint32_t slot : operand.freeSlots) {
      if (!binds(op) || index == 0 || slot != term.value) term.freeSlots.push_back(slot);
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

const Term* TermBuilder::conjunction(const PredicateSet& predicates) {
  Terms conjuncts;
  for (PredicateId id = 0; id < predicates.size(); ++id) {
    if (predicates[id])
      conjuncts.push_back(make(Op::Predicate, 0, {}, static_cast<std::int64_t>(id)));
  }
  return conjuncts.size() == 1 ? conjuncts[0] : make(Op::And, 0, conjuncts);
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
  if (term->isNumber()) return term;
  if (term->op == Op::Word) fail(place, "expected a number, found blocks; # counts them");
  return make(Op::Sum, 1, {narrowed(*this, set(term, place), {kIntegerSort})});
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
  if (const Term* term = comparison(symbol, operands, place)) return narrowed(*this, term);
  const Term* term = binary(symbol, operands, place);
  if (term->arity == 0) fail(place, "cannot join two sets");
  if (term->arity > kMaxArity) fail(place, "arity is limited to {}", kMaxArity);
  return narrowed(*this, term);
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
  for (std::size_t side = 0; side < 2 && symbol == "."; ++side) {
    // `a.*r` is `a + a.^r`, which says nothing of the universe.
    const Terms& parts = operands[side]->operands;
    if (operands[side]->op != Op::Union || parts.size() != 2 || parts[1]->op != Op::Identity)
      continue;
    Terms without = operands;
    without[side] = parts[0];
    return make(Op::Union, left + right - 2,
                {make(Op::Join, left + right - 2, without), operands[1 - side]});
  }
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
