// Quantifiers are unrolled over their domains. A term is evaluated once for each value of its own
// free variables, however many variables are in scope around it.
#include "alloy/evaluator.hpp"

#include <absl/hash/hash.h>

#include "support/error.hpp"

namespace cfgsmith::alloy {
namespace {

constexpr std::size_t kMaxWork = 400'000'000;
constexpr std::size_t kMaxRemembered = 30'000'000;

// Kodkod's results for division by zero.
std::int64_t quotient(std::int64_t left, std::int64_t right) {
  if (right != 0) return left / right;
  return left < 0 ? 1 : -std::min<std::int64_t>(left, 1);
}
std::int64_t remainder(std::int64_t left, std::int64_t right) {
  return right != 0 ? left % right : left;
}

// Whether the parent can be evaluated twice with this operand unchanged.
bool repeats(const Term& parent, std::size_t index) {
  const Term& operand = *parent.operands[index];
  if (operand.op == Op::Variable || operand.op == Op::Call) return false;
  const std::size_t inScope = parent.freeSlots.size() + (binds(parent.op) ? index : 0);
  return operand.freeSlots.size() < inScope || operand.op == Op::Word || operand.op == Op::Universe;
}

}  // namespace

std::size_t Evaluator::SameContents::operator()(const Value& value) const {
  std::size_t hash = 0;
  value->forEach([&](Tuple tuple, Bit present) {
    hash = absl::HashOf(hash, static_cast<std::uint64_t>(tuple), present.code());
  });
  return hash;
}

bool Evaluator::SameContents::operator()(const Value& left, const Value& right) const {
  return std::ranges::equal(left->members(), right->members(), [](const auto& a, const auto& b) {
    return a.element == b.element && a.present.code() == b.present.code();
  });
}

Relation Evaluator::someSubset(const Relation& tuples) {
  return tuples.where([&](Tuple) { return choices_.variable(); });
}

Evaluator::Value Evaluator::helper(std::size_t index) {
  if (!helperValues_[index]) {
    const Helpers::Range& range = formula_.helpers->ranges[index];
    Frame frame;
    const Value certain = value(*range.certain, frame);
    helperValues_[index] = shared(*certain | someSubset(*value(*range.possible, frame)));
  }
  return helperValues_[index];
}

Bit Evaluator::truth(const Term& term, Frame& frame) {
  spend(1);
  const auto formula = [&](std::size_t index) { return truthOf(term, index, frame); };
  const auto relation = [&](std::size_t index) { return valueOf(term, index, frame); };
  switch (term.op) {
    case Op::Predicate: return world_.predicate(static_cast<PredicateId>(term.value));
    case Op::Exists:
      return relation(0)->any([&](Tuple atom) {
        bind(term.value, shared(Relation::only(atom)), frame);
        return formula(1);
      });
    case Op::Choose: bind(term.value, shared(someSubset(*relation(0))), frame); return formula(1);
    case Op::Not: return !formula(0);
    case Op::And: return !anyOperand(term, frame, false);
    case Op::Or: return anyOperand(term, frame, true);
    case Op::Iff: return iff(formula(0), formula(1));
    case Op::Some: return relation(0)->some();
    case Op::Lone: return relation(0)->atMostOne();
    case Op::In: return pairwise(term, frame, std::mem_fn(&Relation::within));
    case Op::Equal:
      // A number is one atom, and this way its other values need no gates.
      if (term.operands[0]->isNumber() && term.operands[1]->isNumber()) {
        return pairwise(term, frame, std::mem_fn(&Relation::meets));
      }
      return pairwise(term, frame, same<Relation>);
    case Op::Less: return pairwise(term, frame, less);
    default: return value(term, frame)->some();
  }
}

void Evaluator::spend(std::size_t work) {
  work_ += work;
  if (work_ > budget_) throw OverBudget();
  if (work_ > kMaxWork || remembered_ > kMaxRemembered) {
    throw InputError("the formula is too costly to evaluate at this number of blocks");
  }
}

Bit Evaluator::anyOperand(const Term& term, Frame& frame, bool sought) {
  Bit found;
  for (std::size_t index = 0; index < term.operands.size() && !found.isTrue(); ++index) {
    const Bit operand = truthOf(term, index, frame);
    found = found || (sought ? operand : !operand);
  }
  return found;
}

Bit Evaluator::truthOf(const Term& parent, std::size_t index, Frame& frame) {
  const Term& operand = *parent.operands[index];
  return repeats(parent, index) ? remembered(operand, frame)->some() : truth(operand, frame);
}

Evaluator::Value Evaluator::valueOf(const Term& parent, std::size_t index, Frame& frame) {
  const Term& operand = *parent.operands[index];
  return repeats(parent, index) ? remembered(operand, frame) : value(operand, frame);
}

Evaluator::Value Evaluator::remembered(const Term& term, Frame& frame) {
  Key key{&term};
  for (const std::uint32_t slot : term.freeSlots) key.push_back(frame[slot].get());
  if (const auto found = known_.find(key); found != known_.end()) return found->second;
  Value result = value(term, frame);
  remembered_ += result->members().size() + 4;
  known_.emplace(std::move(key), result);
  return result;
}

// Equal values of variables share an address, which then stands for them in keys.
Evaluator::Value Evaluator::unique(Value value) {
  const auto [place, added] = unique_.insert(std::move(value));
  if (added) remembered_ += (*place)->members().size();
  return *place;
}

void Evaluator::bind(std::int64_t slot, Value value, Frame& frame) {
  const auto index = static_cast<std::size_t>(slot);
  if (frame.size() <= index) frame.resize(index + 1);
  frame[index] = unique(std::move(value));
}

Evaluator::Value Evaluator::value(const Term& term, Frame& frame) {
  if (term.op == Op::Variable) return frame[static_cast<std::size_t>(term.value)];
  if (term.op == Op::Helper) return helper(static_cast<std::size_t>(term.value));
  if (term.op == Op::Let) {
    bind(term.value, valueOf(term, 0, frame), frame);
    return valueOf(term, 1, frame);
  }
  if (term.op == Op::Call) {
    Frame callee;
    for (std::size_t index = 1; index < term.operands.size(); ++index) {
      callee.push_back(unique(valueOf(term, index, frame)));
    }
    return remembered(*term.operands[0], callee);
  }
  auto result = shared(compute(term, frame));
  spend(result->members().size() + 8);
  return result;
}

Relation Evaluator::word(const Term& term, Frame& frame) {
  Frame held;
  std::vector<const Relation*> arguments;
  arguments.reserve(term.operands.size());
  for (std::size_t index = 0; index < term.operands.size(); ++index) {
    arguments.push_back(held.emplace_back(valueOf(term, index, frame)).get());
  }
  return world_.word(static_cast<std::size_t>(term.value), arguments);
}

Relation Evaluator::overDomain(const Term& term, Frame& frame) {
  const Relation zero = Relation::only(integerAtom(0));
  Relation result = zero.when(term.op == Op::Summation);
  valueOf(term, 0, frame)->forEach([&](Tuple atom, Bit present) {
    bind(term.value, shared(Relation::only(atom)), frame);
    const Value body = valueOf(term, 1, frame);
    if (term.op == Op::Summation) {
      result = arithmetic(result, body->when(present) | zero.when(!present), std::plus());
      return;
    }
    body->forEach([&](Tuple rest, Bit inBody) {
      result.append(concatenated(atom, rest, term.arity - 1), present && inBody);
    });
    requireRoom(result.members().size());
  });
  return result;
}

Relation Evaluator::ifElse(const Term& term, Frame& frame) {
  const Bit test = truthOf(term, 0, frame);
  const Relation then = test.isFalse() ? Relation() : valueOf(term, 1, frame)->when(test);
  return test.isTrue() ? then : then | valueOf(term, 2, frame)->when(!test);
}

Relation Evaluator::compute(const Term& term, Frame& frame) {
  using R = const Relation&;
  const auto first = [&] { return valueOf(term, 0, frame); };
  const auto both = [&](auto combine) { return pairwise(term, frame, combine); };
  const auto numbers = [&](auto operation) {
    return both([&](R left, R right) { return arithmetic(left, right, operation); });
  };
  const unsigned lastArity = term.operands.empty() ? 0 : term.operands.back()->arity;
  const std::int64_t half = std::int64_t{1} << (formula_.bounds.bitWidth - 1);
  const std::int64_t indices = formula_.bounds.sequenceLength;
  switch (term.op) {
    case Op::Number: return Relation::only(integerAtom(term.value));
    case Op::Integers: return integers(-half, std::max(half, indices) - 1);
    case Op::Universe:
      return world_.word(0, {}) | integers(-half, std::max(half, indices) - 1) |
             (formula_.helpers ? *value(*formula_.helpers->atoms, frame) : Relation());
    case Op::Atom: return Relation::only(kFirstHelperAtom + static_cast<Tuple>(term.value));
    case Op::Indices: return integers(0, indices - 1);
    case Op::Word: return word(term, frame);
    case Op::Comprehension:
    case Op::Summation: return overDomain(term, frame);
    case Op::IfElse: return ifElse(term, frame);
    case Op::Union: {
      Relation all;
      for (std::size_t i = 0; i < term.operands.size(); ++i) all = all | *valueOf(term, i, frame);
      return all;
    }
    case Op::Difference: return both(std::minus<Relation>());
    case Op::Intersection: return both(std::bit_and<Relation>());
    case Op::Override: return both([&](R a, R b) { return overridden(a, b, lastArity); });
    case Op::Product: return both([&](R a, R b) { return product(a, b, lastArity); });
    case Op::Join: return both([&](R a, R b) { return join(a, b, lastArity); });
    case Op::Domain:
      return both([&](R a, R b) {
        return b.where([&](Tuple tuple) { return a.has(firstAtom(tuple, lastArity)); });
      });
    case Op::Range:
      return both([](R a, R b) { return a.where([&](Tuple t) { return b.has(lastAtom(t)); }); });
    case Op::Transpose: return transposed(*first());
    case Op::Closure: return closure(*first());
    case Op::Identity: return identity(*first());
    case Op::Earlier: return earlier(*first());
    case Op::Count: return count(*first());
    case Op::Sum: return sum(*first());
    case Op::Plus: return numbers(std::plus());
    case Op::Minus: return numbers(std::minus());
    case Op::Times: return numbers(std::multiplies());
    case Op::Quotient: return numbers(quotient);
    case Op::Remainder: return numbers(remainder);
    default: return Relation::only(0).when(truth(term, frame));
  }
}

}  // namespace cfgsmith::alloy
