#include "alloy/formula.hpp"

#include <cmath>

#include "alloy/evaluator.hpp"

namespace cfgsmith::alloy {

Formula::Formula(TermBuilder& terms, const Term* whole, Bounds limits,
                 std::shared_ptr<const Helpers> fileHelpers)
    : store(terms.store()),
      root(whole),
      bounds(limits),
      helpers(std::move(fileHelpers)),
      prenex(prenexOf(terms, whole)) {
  // What needs no choice may settle the matter alone.
  std::ranges::stable_sort(prenex.conjuncts, {}, [&](const Term* conjunct) {
    return leavesChoices(*conjunct) || !conjunct->freeSlots.empty();
  });
}

bool Formula::unrollsAt(BlockId size) const {
  constexpr double kMostCopies = 50'000;
  return !leavesChoices(*root) && std::pow(size, prenex.nesting) <= kMostCopies;
}

Bit Formula::filter(Encoding& encoding) const {
  const World world = worldOf(encoding);
  Evaluator evaluator(*this, world, encoding.circuit());
  if (unrollsAt(encoding.size)) return evaluator.truth(*root);
  Bit result = true;
  for (const Term* conjunct : prenex.conjuncts) {
    if (leavesChoices(*conjunct) || !conjunct->freeSlots.empty()) break;
    result = result && evaluator.truth(*conjunct);
  }
  return result;
}

Bit Formula::encode(Encoding& encoding) const {
  const World world = worldOf(encoding);
  Evaluator evaluator(*this, world, encoding.circuit());
  return prenex.nesting <= 1 ? evaluator.truth(*root) : withChosenWitnesses(evaluator);
}

Bit Formula::withChosenWitnesses(Evaluator& evaluator,
                                 const absl::flat_hash_map<const Term*, Tuple>& given) const {
  Bit result = true;
  for (const Prenex::Variable& variable : prenex.variables) {
    Relation value = evaluator.value(*variable.domain);
    if (const auto atom = given.find(variable.term); atom != given.end()) {
      value = value & Relation::only(atom->second);
    } else if (variable.binder != Op::Let) {
      value = evaluator.someSubset(value);
    }
    if (variable.binder == Op::Exists) result = result && value.some() && value.atMostOne();
    evaluator.bind(*variable.term, std::move(value));
  }
  for (const Term* conjunct : prenex.conjuncts) {
    if (!result.isFalse()) result = result && evaluator.truth(*conjunct);
  }
  return result;
}

}  // namespace cfgsmith::alloy
