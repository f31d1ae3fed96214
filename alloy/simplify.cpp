#include "alloy/simplify.hpp"

namespace cfgsmith::alloy {
namespace {

Implied both(const Implied& a, const Implied& b) { return {a.hold | b.hold, a.fail | b.fail}; }
Implied either(const Implied& a, const Implied& b) { return {a.hold & b.hold, a.fail & b.fail}; }

// What a false formula implies.
Implied everything() {
  PredicateSet all;
  for (PredicateId id = 0; id < predicates().size(); ++id) all.set(id);
  return {all, all};
}

struct Implication {
  const Likenesses& likenesses;
  absl::flat_hash_map<std::pair<const Term*, bool>, Implied> known;

  Implied of(const Term* term, bool truth) {
    if (const auto found = known.find({term, truth}); found != known.end()) return found->second;
    const Implied result = compute(*term, truth);
    return known[{term, truth}] = result;
  }

  Implied compute(const Term& term, bool truth) {
    const auto operand = [&](std::size_t index, bool value) {
      return of(term.operands[index], value);
    };
    if (const auto like = likenesses.find(&term);
        like != likenesses.end() || term.op == Op::Predicate) {
      Implied result;
      (truth ? result.hold : result.fail)
          .set(like != likenesses.end() ? like->second : static_cast<PredicateId>(term.value));
      return result;
    }
    switch (term.op) {
      case Op::Not: return operand(0, !truth);
      case Op::Call: return operand(0, truth);
      case Op::Let: return operand(1, truth);
      case Op::Exists:
      case Op::Choose: return truth ? operand(1, true) : Implied();
      case Op::Iff:
        return either(both(operand(0, true), operand(1, truth)),
                      both(operand(0, false), operand(1, !truth)));
      case Op::IfElse:
        return either(both(operand(0, true), operand(1, truth)),
                      both(operand(0, false), operand(2, truth)));
      case Op::And:
      case Op::Or: {
        const bool needsAll = (term.op == Op::And) == truth;
        Implied result = needsAll ? Implied() : everything();
        for (const Term* part : term.operands) {
          result = (needsAll ? both : either)(result, of(part, truth));
        }
        return result;
      }
      default: return {};
    }
  }
};

bool isConstant(const Term* term) { return term->isConstant(true) || term->isConstant(false); }

}  // namespace

const Term* folded(TermBuilder& terms, const Term& term, Terms operands) {
  switch (term.op) {
    case Op::And:
    case Op::Or: {
      const bool neutral = term.op == Op::And;
      std::erase_if(operands, [&](const Term* operand) { return operand->isConstant(neutral); });
      if (std::ranges::any_of(operands, isConstant)) return terms.truth(!neutral);
      if (operands.size() == 1) return operands[0];
      break;
    }
    case Op::Not:
      if (isConstant(operands[0])) return terms.truth(operands[0]->isConstant(false));
      if (operands[0]->op == Op::Not) return operands[0]->operands[0];
      break;
    case Op::Iff:
      if (isConstant(operands[1])) std::swap(operands[0], operands[1]);
      if (operands[0]->isConstant(true)) return operands[1];
      if (isConstant(operands[0])) return folded(terms, {Op::Not}, {operands[1]});
      [[fallthrough]];
    case Op::In:
    case Op::Equal:
      if (operands[0] == operands[1]) return terms.truth(true);
      break;
    case Op::Call:
      if (operands[0]->operands.empty() && operands[0]->freeSlots.empty()) return operands[0];
      break;
    case Op::Let:
    case Op::Exists:
    case Op::Choose:
      if (operands[1]->isConstant(false)) return operands[1];
      break;
    default: break;
  }
  return terms.with(term, std::move(operands));
}

Implied impliedBy(const Term* formula, const Likenesses& likenesses) {
  return Implication{likenesses}.of(formula, true);
}

const Term* assuming(TermBuilder& terms, const Term* formula, const Implied& known) {
  TermBuilder::Rewrites done;
  return terms.rewritten(formula, done, [&](const Term& term, Terms operands) {
    const auto id = static_cast<PredicateId>(term.value);
    if (term.op == Op::Predicate && (known.hold | known.fail)[id])
      return terms.truth(known.hold[id]);
    return folded(terms, term, std::move(operands));
  });
}

}  // namespace cfgsmith::alloy
