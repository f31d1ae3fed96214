// Quantifiers are unrolled over their domains. A term is evaluated once for each value of its own
// free variables, however many variables are in scope around it.
#include "alloy/formula.hpp"

#include <absl/container/flat_hash_set.h>
#include <absl/hash/hash.h>

#include "support/error.hpp"

namespace cfgsmith::alloy {
namespace {

using Value = std::shared_ptr<const Relation>;
using Frame = absl::InlinedVector<Value, 8>;

struct SameContents {
  std::size_t operator()(const Value& value) const {
    std::size_t hash = 0;
    value->forEach([&](Tuple tuple, Bit present) {
      hash = absl::HashOf(hash, static_cast<std::uint64_t>(tuple), present.code());
    });
    return hash;
  }
  bool operator()(const Value& left, const Value& right) const {
    return std::ranges::equal(left->members(), right->members(), [](const auto& a, const auto& b) {
      return a.element == b.element && a.present.code() == b.present.code();
    });
  }
};

// Kodkod's results for division by zero.
std::int64_t quotient(std::int64_t left, std::int64_t right) {
  if (right != 0) return left / right;
  return left < 0 ? 1 : -std::min<std::int64_t>(left, 1);
}
std::int64_t remainder(std::int64_t left, std::int64_t right) {
  return right != 0 ? left % right : left;
}

class Evaluator {
 public:
  Evaluator(const World& world, Bounds bounds) : world_(world), bounds_(bounds) {}

  Bit truth(const Term& term, Frame& frame) {
    spend(1);
    const auto formula = [&](std::size_t index) { return truthOf(term, index, frame); };
    const auto relation = [&](std::size_t index) { return valueOf(term, index, frame); };
    switch (term.op) {
      case Op::Predicate: return world_.predicate(static_cast<PredicateId>(term.value));
      case Op::Exists:
        return relation(0)->any([&](Tuple atom) {
          bind(term, Relation::only(atom), frame);
          return formula(1);
        });
      case Op::Not: return !formula(0);
      case Op::And: return !anyOperand(term, frame, false);
      case Op::Or: return anyOperand(term, frame, true);
      case Op::Iff: return iff(formula(0), formula(1));
      case Op::Some: return relation(0)->some();
      case Op::Lone: return relation(0)->atMostOne();
      case Op::In: return pairwise(term, frame, std::mem_fn(&Relation::within));
      case Op::Equal: return pairwise(term, frame, same<Relation>);
      case Op::Less: return pairwise(term, frame, less);
      default: return value(term, frame)->some();
    }
  }

 private:
  static constexpr std::size_t kMaxWork = 400'000'000;
  static constexpr std::size_t kMaxRemembered = 30'000'000;

  void spend(std::size_t work) {
    work_ += work;
    if (work_ > kMaxWork || remembered_ > kMaxRemembered) {
      throw InputError("the formula is too costly to evaluate at this number of blocks");
    }
  }

  template <class Combine>
  auto pairwise(const Term& term, Frame& frame, Combine combine)
      -> std::invoke_result_t<Combine, const Relation&, const Relation&> {
    return combine(*valueOf(term, 0, frame), *valueOf(term, 1, frame));
  }

  Bit anyOperand(const Term& term, Frame& frame, bool sought) {
    Bit found;
    for (std::size_t index = 0; index < term.operands.size() && !found.isTrue(); ++index) {
      const Bit operand = truthOf(term, index, frame);
      found = found || (sought ? operand : !operand);
    }
    return found;
  }

  // Whether the parent can be evaluated twice with this operand unchanged.
  static bool repeats(const Term& parent, std::size_t index) {
    const Term& operand = *parent.operands[index];
    if (operand.op == Op::Variable || operand.op == Op::Call) return false;
    const std::size_t inScope = parent.freeSlots.size() + (binds(parent.op) ? index : 0);
    return operand.freeSlots.size() < inScope || operand.op == Op::Word;
  }

  Bit truthOf(const Term& parent, std::size_t index, Frame& frame) {
    const Term& operand = *parent.operands[index];
    return repeats(parent, index) ? remembered(operand, frame)->some() : truth(operand, frame);
  }

  Value valueOf(const Term& parent, std::size_t index, Frame& frame) {
    const Term& operand = *parent.operands[index];
    return repeats(parent, index) ? remembered(operand, frame) : value(operand, frame);
  }

  Value remembered(const Term& term, Frame& frame) {
    Key key{&term};
    for (const std::uint32_t slot : term.freeSlots) key.push_back(frame[slot].get());
    if (const auto found = known_.find(key); found != known_.end()) return found->second;
    Value result = value(term, frame);
    remembered_ += result->members().size() + 4;
    known_.emplace(std::move(key), result);
    return result;
  }

  // Equal values of variables share an address, which then stands for them in keys.
  Value unique(Value value) {
    const auto [place, added] = unique_.insert(std::move(value));
    if (added) remembered_ += (*place)->members().size();
    return *place;
  }

  void bind(const Term& binder, Relation value, Frame& frame) {
    bind(binder, std::make_shared<const Relation>(std::move(value)), frame);
  }
  void bind(const Term& binder, Value value, Frame& frame) {
    const auto slot = static_cast<std::size_t>(binder.value);
    if (frame.size() <= slot) frame.resize(slot + 1);
    frame[slot] = unique(std::move(value));
  }

  Value value(const Term& term, Frame& frame) {
    if (term.op == Op::Variable) return frame[static_cast<std::size_t>(term.value)];
    if (term.op == Op::Let) {
      bind(term, valueOf(term, 0, frame), frame);
      return valueOf(term, 1, frame);
    }
    if (term.op == Op::Call) {
      Frame callee;
      for (std::size_t index = 1; index < term.operands.size(); ++index) {
        callee.push_back(unique(valueOf(term, index, frame)));
      }
      return remembered(*term.operands[0], callee);
    }
    auto result = std::make_shared<const Relation>(compute(term, frame));
    spend(result->members().size() + 8);
    return result;
  }

  Relation word(const Term& term, Frame& frame) {
    Frame held;
    std::vector<const Relation*> arguments;
    for (std::size_t index = 0; index < term.operands.size(); ++index) {
      arguments.push_back(held.emplace_back(valueOf(term, index, frame)).get());
    }
    return world_.word(static_cast<std::size_t>(term.value), arguments);
  }

  Relation overDomain(const Term& term, Frame& frame) {
    const Relation zero = Relation::only(integerAtom(0));
    Relation result = zero.when(term.op == Op::Summation);
    valueOf(term, 0, frame)->forEach([&](Tuple atom, Bit present) {
      bind(term, Relation::only(atom), frame);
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

  Relation ifElse(const Term& term, Frame& frame) {
    const Bit test = truthOf(term, 0, frame);
    const Relation then = test.isFalse() ? Relation() : valueOf(term, 1, frame)->when(test);
    return test.isTrue() ? then : then | valueOf(term, 2, frame)->when(!test);
  }

  Relation compute(const Term& term, Frame& frame) {
    using R = const Relation&;
    const auto first = [&] { return valueOf(term, 0, frame); };
    const auto both = [&](auto combine) { return pairwise(term, frame, combine); };
    const auto numbers = [&](auto operation) {
      return both([&](R left, R right) { return arithmetic(left, right, operation); });
    };
    const unsigned lastArity = term.operands.empty() ? 0 : term.operands.back()->arity;
    const std::int64_t half = std::int64_t{1} << (bounds_.bitWidth - 1);
    const std::int64_t indices = bounds_.sequenceLength;
    switch (term.op) {
      case Op::Number: return Relation::only(integerAtom(term.value));
      case Op::Integers: return integers(-half, std::max(half, indices) - 1);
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

  using Key = absl::InlinedVector<const void*, 4>;

  const World& world_;
  Bounds bounds_;
  absl::flat_hash_map<Key, Value> known_;
  absl::flat_hash_set<Value, SameContents, SameContents> unique_;
  std::size_t work_ = 0;
  std::size_t remembered_ = 0;
};

}  // namespace

Bit Formula::valueIn(const World& world) const {
  Frame frame;
  return Evaluator(world, bounds).truth(*root, frame);
}

bool Formula::holdsFor(const Graph& graph) const {
  return withWorldOf(graph, [&](const World& world) { return valueIn(world).isTrue(); });
}

}  // namespace cfgsmith::alloy
