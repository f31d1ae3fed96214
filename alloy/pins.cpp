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

// The other side of `branch = ...`, if that is spelled out in full.
const Term* spelledBranches(const Term* conjunct) {
  const auto isBranch = [](const Term* term) {
    return term->op == Op::Word &&
           vocabulary()[static_cast<std::size_t>(term->value)].name == "branch";
  };
  const auto isSpelled = [](const Term* term, const auto& self) -> bool {
    const auto holds = [&](const Term* operand) { return self(operand, self); };
    return term->op == Op::Variable || term->op == Op::Number ||
           ((term->op == Op::Union || term->op == Op::Product) &&
            std::ranges::all_of(term->operands, holds));
  };
  for (std::size_t side = 0; side < 2 && conjunct->op == Op::Equal; ++side) {
    const Term* other = conjunct->operands[1 - side];
    if (isBranch(conjunct->operands[side]) && isSpelled(other, isSpelled)) return other;
  }
  return nullptr;
}

void bindInOrder(const Terms& variables, Evaluator& evaluator) {
  for (std::size_t block = 0; block < variables.size(); ++block) {
    evaluator.bind(*variables[block], Relation::only(block));
  }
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

std::optional<Space> Pins::space(const Formula& formula, BlockId size,
                                 std::size_t maxSuccessors) const {
  constexpr std::size_t kMostChoices = 2'000'000;
  const auto spelled = std::ranges::find_if(conjuncts, spelledBranches);
  const std::size_t openSlots = spelled == conjuncts.end() ? maxSuccessors : 0;
  if (std::size_t{size} * size * (openSlots + 2) > kMostChoices) return std::nullopt;
  Space space = Space::unordered(size, openSlots);
  if (spelled == conjuncts.end()) return space;
  const World noGraph;
  Circuit noChoices;
  Evaluator evaluator(formula, noGraph, noChoices);
  bindInOrder(variables, evaluator);
  evaluator.value(*spelledBranches(*spelled)).forEach([&](Tuple edge, Bit) {
    const Tuple from = firstAtom(edge, 3);
    const auto slot = static_cast<std::size_t>(integerValue(lastAtom(edge >> kAtomBits)));
    if (from >= size || lastAtom(edge) >= size || slot >= maxSuccessors) return;
    auto& slots = space.blocks[static_cast<std::size_t>(from)].slots;
    slots.resize(std::max(slots.size(), slot + 1));
    slots[slot].push_back(static_cast<BlockId>(lastAtom(edge)));
  });
  for (BlockChoices& block : space.blocks) std::ranges::for_each(block.slots, std::ranges::sort);
  return space;
}

Bit Pins::encode(const Formula& formula, GraphVariables& graph) const {
  const World world = plainWorldOf(graph);
  Evaluator evaluator(formula, world, graph.circuit());
  bindInOrder(variables, evaluator);
  Bit result = true;
  for (const Term* conjunct : conjuncts) result = result && evaluator.truth(*conjunct);
  return result;
}

}  // namespace cfgsmith::alloy
