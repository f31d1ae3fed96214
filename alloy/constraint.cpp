#include "alloy/constraint.hpp"

#include "alloy/recognition.hpp"
#include "alloy/resolver.hpp"
#include "model/check.hpp"
#include "support/spelling.hpp"

namespace cfgsmith {
namespace {

const alloy::Term* resolved(std::string_view formula, alloy::Resolver& resolver) {
  alloy::Namespace names;
  names.opened.emplace_back("relation", alloy::Namespace::library("util/relation"));
  return alloy::Recogniser(resolver.terms)(
      resolver.formula(alloy::parseFormula(formula, "--where"), names));
}

}  // namespace

Constraint Constraint::of(alloy::TermBuilder& terms, const alloy::Term* root, alloy::Bounds bounds,
                          std::shared_ptr<const alloy::Helpers> helpers) {
  Constraint result{.maxSuccessors = bounds.sequenceLength};
  // Each thing known may fold away a choice, and so settle more.
  while ((result.hold & result.fail).none()) {
    const alloy::Implied known = alloy::impliedBy(root);
    if ((known.hold | known.fail).none()) break;
    result.hold |= known.hold;
    result.fail |= known.fail;
    root = alloy::assuming(terms, root, known);
  }
  if (!root->isConstant(true) || helpers) {
    result.formula.emplace(terms, root, bounds, std::move(helpers));
  }
  return result;
}

bool Constraint::builtInsSatisfiedBy(const Graph& graph) const {
  const auto fits = [&](const Block& block) { return block.succ.size() <= maxSuccessors; };
  return std::ranges::all_of(graph.blocks, fits) && matches(graph, hold, fail);
}

bool Constraint::satisfiedBy(const Graph& graph, const alloy::Naming& naming) const {
  return builtInsSatisfiedBy(graph) && (!formula || alloy::holdsFor(*formula, graph, naming));
}

Bit Constraint::encode(Encoding& encoding) const {
  const Bit asked = formula ? formula->encode(encoding) : true;
  return asked.isFalse() ? asked : asked && matches(encoding, hold, fail);
}

alloy::Formula builtInFormula(std::string_view formula, const RuleSet& rules,
                              alloy::Bounds bounds) {
  alloy::Resolver resolver(rules);
  return {resolver.terms, resolved(formula, resolver), bounds};
}

Constraint where(std::string_view formula, const RuleSet& rules, std::uint32_t maxSuccessors) {
  alloy::Resolver resolver(rules);
  const alloy::Term* asked = resolved(formula, resolver);
  const alloy::Term* root =
      resolver.terms.make(alloy::Op::And, 0, {resolver.terms.conjunction(rules.facts()), asked});
  return Constraint::of(resolver.terms, root, {maxSuccessors});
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
