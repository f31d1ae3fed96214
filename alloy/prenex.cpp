#include "alloy/prenex.hpp"

#include <absl/container/flat_hash_set.h>

namespace cfgsmith::alloy {
namespace {

enum Polarity : std::int8_t { kNegative = -1, kBoth = 0, kPositive = 1 };

int polarityOf(const Term& term, std::size_t index) {
  if (term.arity > 0) return kBoth;
  switch (term.op) {
    case Op::Not: return kNegative;
    case Op::And:
    case Op::Or: return kPositive;
    case Op::Call: return index == 0 ? kPositive : kBoth;
    case Op::Let:
    case Op::Exists:
    case Op::Choose:
    case Op::IfElse: return index > 0 ? kPositive : kBoth;
    default: return kBoth;
  }
}

void requireChoicesPositive(const Term* term, int polarity,
                            absl::flat_hash_set<std::pair<const Term*, int>>& seen) {
  if (!term->chooses || !seen.emplace(term, polarity).second) return;
  if (term->op == Op::Choose && polarity != kPositive) {
    unsupported(term->origin->place,
                fmt::format("a claim about every value of the set {}", term->origin->name));
  }
  for (std::size_t index = 0; index < term->operands.size(); ++index) {
    requireChoicesPositive(term->operands[index], polarity * polarityOf(*term, index), seen);
  }
}

class Hoister {
 public:
  explicit Hoister(TermBuilder& terms) : terms_(terms) {}

  // The slots of one body, and the outermost variables that they have become.
  struct Renaming {
    absl::flat_hash_map<std::int64_t, const Term*> variables;
    absl::flat_hash_map<const Term*, const Term*> done;
  };

  void hoist(const Term* term, bool positive, Renaming& renaming, unsigned nesting) {
    // Calls that share calls could otherwise unfold without end.
    constexpr std::size_t kMostSteps = 100'000;
    if (term->freeSlots.empty() && !closedSeen_.emplace(term, positive).second) return;
    result.contradictory |= closedSeen_.contains({term, !positive});
    result.nesting = std::max(result.nesting, nesting);
    const Op op = ++steps_ < kMostSteps ? term->op : Op::Variable;
    if (op == Op::Not) return hoist(term->operands[0], !positive, renaming, nesting);
    if (op == (positive ? Op::And : Op::Or)) {
      for (const Term* operand : term->operands) hoist(operand, positive, renaming, nesting);
    } else if (op == Op::Let || (positive && (op == Op::Exists || op == Op::Choose))) {
      renaming.variables[term->value] = declare(op, renamed(term->operands[0], renaming), *term);
      hoist(term->operands[1], positive, renaming, nesting + (op == Op::Exists ? 1 : 0));
    } else if (op == Op::Call) {
      Renaming callee;
      for (std::size_t index = 1; index < term->operands.size(); ++index) {
        const Term* argument = renamed(term->operands[index], renaming);
        callee.variables[static_cast<std::int64_t>(index - 1)] =
            argument->op == Op::Variable ? argument : declare(Op::Let, argument, *term);
      }
      hoist(term->operands[0], positive, callee, nesting);
    } else {
      const Term* conjunct = renamed(term, renaming);
      result.conjuncts.push_back(positive ? conjunct : terms_.negation(conjunct));
    }
  }

  Prenex result;

 private:
  const Term* declare(Op binder, const Term* domain, const Term& source) {
    const Term* variable =
        terms_.make({Op::Variable, domain->arity, terms_.unusedSlot(), {}, domain->type});
    result.variables.push_back(
        {binder, variable, domain, source.origin ? source.origin->name : ""});
    return variable;
  }

  const Term* renamed(const Term* term, Renaming& renaming) {
    if (term->freeSlots.empty()) return term;
    if (term->op == Op::Variable) {
      const auto found = renaming.variables.find(term->value);
      return found == renaming.variables.end() ? term : found->second;
    }
    if (const auto found = renaming.done.find(term); found != renaming.done.end()) {
      return found->second;
    }
    Terms operands = term->operands;
    for (const Term*& operand : std::span(operands).subspan(term->op == Op::Call ? 1 : 0)) {
      operand = renamed(operand, renaming);
    }
    return renaming.done[term] = terms_.with(*term, std::move(operands));
  }

  TermBuilder& terms_;
  absl::flat_hash_set<std::pair<const Term*, bool>> closedSeen_;
  std::size_t steps_ = 0;
};

}  // namespace

Prenex prenexOf(TermBuilder& terms, const Term* formula) {
  absl::flat_hash_set<std::pair<const Term*, int>> seen;
  requireChoicesPositive(formula, kPositive, seen);
  Hoister hoister(terms);
  Hoister::Renaming outermost;
  hoister.hoist(formula, true, outermost, 0);
  return std::move(hoister.result);
}

}  // namespace cfgsmith::alloy
