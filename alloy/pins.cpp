#include "alloy/pins.hpp"

#include "alloy/evaluator.hpp"

namespace cfgsmith::alloy {
namespace {

bool isPlain(const Term* term, absl::flat_hash_set<const Term*>& plain) {
  if (plain.contains(term)) return true;
  const Op op = term->op;
  if (op == Op::Predicate || op == Op::Helper || op == Op::Closure || op == Op::Choose ||
      (op == Op::Word && static_cast<std::size_t>(term->value) >= kPlainWords)) {
    return false;
  }
  const auto holds = [&](const Term* operand) { return isPlain(operand, plain); };
  return std::ranges::all_of(term->operands, holds) && plain.insert(term).second;
}

}  // namespace

Pins::Pins(const Formula& formula) {
  Terms run;
  const Prenex::Variable* previous = nullptr;
  for (const Prenex::Variable& variable : formula.prenex.variables) {
    const Term& domain = *variable.domain;
    const bool continues = previous != nullptr && domain.op == Op::Difference &&
                           domain.operands == Terms{previous->domain, previous->term};
    if (!continues) run.clear();
    const bool isBlock = variable.binder == Op::Exists && domain.type[0] == kBlockSort;
    previous = isBlock ? &variable : nullptr;
    if (isBlock) run.push_back(variable.term);
    if (run.size() > variables.size()) variables = run;
  }
  const auto isPinned = [&](std::uint32_t slot) {
    return std::ranges::count(variables, slot, &Term::value) > 0;
  };
  absl::flat_hash_set<const Term*> plain;
  for (const Term* conjunct : formula.prenex.conjuncts) {
    if (std::ranges::all_of(conjunct->freeSlots, isPinned) && isPlain(conjunct, plain)) {
      conjuncts.push_back(conjunct);
    }
  }
}

Bit Pins::encode(const Formula& formula, GraphVariables& graph) const {
  const World world = plainWorldOf(graph);
  Evaluator evaluator(formula, world, graph.circuit());
  for (std::size_t block = 0; block < variables.size(); ++block) {
    evaluator.bind(*variables[block], Relation::only(block));
  }
  Bit result = true;
  for (const Term* conjunct : conjuncts) result = result && evaluator.truth(*conjunct);
  return result;
}

}  // namespace cfgsmith::alloy
