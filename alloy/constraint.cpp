#include "alloy/constraint.hpp"

#include "alloy/resolver.hpp"
#include "model/check.hpp"
#include "support/spelling.hpp"

namespace cfgsmith {

bool Constraint::builtInsSatisfiedBy(const Graph& graph) const {
  const auto fits = [&](const Block& block) { return block.succ.size() <= maxSuccessors; };
  return std::ranges::all_of(graph.blocks, fits) && matches(graph, hold, fail);
}

bool Constraint::satisfiedBy(const Graph& graph) const {
  return builtInsSatisfiedBy(graph) && (!formula || formula->holdsFor(graph));
}

Bit Constraint::encode(Encoding& encoding) const {
  const Bit asked = formula ? formula->valueIn(alloy::worldOf(encoding)) : true;
  return asked.isFalse() ? asked : asked && matches(encoding, hold, fail);
}

bool sortByName(const alloy::Expression& conjunct, const RuleSet& rules, PredicateSet& hold,
                PredicateSet& fail) {
  const bool negated = conjunct.isOperator("!");
  const alloy::Expression& core = negated ? conjunct.operands[0] : conjunct;
  const auto mentions = [&](std::string_view name) {
    return core.operands[0].isName(name) || core.operands[1].isName(name);
  };
  PredicateSet meant;
  if (core.form == alloy::Form::Name) meant = rules.meaningOf(core.text);
  if (core.isOperator("=") && mentions("Block") && mentions("StructurallyReachableBlock")) {
    meant = rules.meaningOf("AllReachable");
  }
  if (meant.none() || (negated && meant.count() > 1)) return false;
  (negated ? fail : hold) |= meant;
  return true;
}

Constraint where(std::string_view formula, const RuleSet& rules, std::uint32_t maxSuccessors) {
  const alloy::Expression parsed = alloy::parseFormula(formula, "--where");
  std::vector<const alloy::Expression*> conjuncts;
  alloy::collectConjuncts(parsed, conjuncts);

  Constraint result{.hold = rules.facts(), .maxSuccessors = maxSuccessors};
  alloy::Resolver resolver(rules);
  alloy::Namespace names;
  alloy::Terms rest;
  for (const alloy::Expression* conjunct : conjuncts) {
    if (sortByName(*conjunct, rules, result.hold, result.fail)) continue;
    names.opened.assign(1, {"relation", alloy::Namespace::library("util/relation")});
    rest.push_back(resolver.formula(*conjunct, names));
  }
  if (!rest.empty()) {
    const alloy::Term* root = resolver.terms.make(alloy::Op::And, 0, rest);
    result.formula = {resolver.terms.store(), root, {maxSuccessors}};
  }
  return result;
}

Constraint violating(const std::vector<std::string>& names, const RuleSet& rules,
                     std::uint32_t maxSuccessors) {
  Constraint result{.maxSuccessors = maxSuccessors};
  for (const std::string& name : names) {
    const auto id = rules.find(name);
    if (!id || !rules.rules()[*id]) {
      throw InputError("--violate: '{}' is not a rule{}", name,
                       suggestion(name, namesOf(rules.rules())));
    }
    result.fail.set(*id);
  }
  result.hold =
      (rules.rules() | rules.meaningOf("AllReachable") | withRole(Role::Signature)) & ~result.fail;
  return result;
}

}  // namespace cfgsmith
