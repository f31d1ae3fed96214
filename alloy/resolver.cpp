// Binders, applications and calls. Looking a name up is in names.cpp.
#include "alloy/resolver.hpp"

#include <algorithm>
#include <span>

#include "alloy/relation.hpp"

namespace cfgsmith::alloy {

const Term* Resolver::formula(const Expression& expression, const Namespace& where) {
  Scope scope{&where};
  return terms.formula(resolve(expression, scope), expression.place);
}

const Term* Resolver::signatureFact(const Signature& signature, std::vector<std::string> fields,
                                    const Namespace& where) {
  const Place& place = signature.place;
  const Expression forAll{Form::Quantifier,
                          "all",
                          place,
                          {signature.fact.value_or(Expression{Form::Operator, "&&", place})},
                          {{{"this"}, false, {}, {Form::Name, signature.name, place}}}};
  Scope scope{&where, {}, std::move(fields)};
  return resolve(forAll, scope);
}

void Resolver::verify(const Definition& definition, const Namespace& where) {
  if (definition.paragraph == Paragraph::Macro) return;
  const Candidate callee{&definition, &where};
  body(callee, parameterArities(callee, {}));
}

const Term* Resolver::commandTarget(const Command& command, const Namespace& where) {
  const Paragraph wanted = command.isCheck ? Paragraph::Assertion : Paragraph::Predicate;
  for (const auto& [definition, home] : candidates(command.target, where)) {
    if (definition->paragraph != wanted) continue;
    return formula(
        {Form::Quantifier, "some", definition->place, {definition->body}, definition->parameters},
        *home);
  }
  fail(command.place, "there is no {} named {}", command.isCheck ? "assertion" : "predicate",
       command.target);
}

// `a.f[b]`, `f[a, b]` and `b.(a.f)` all give f the arguments a and b. Those that f does not take as
// parameters are joined to its value.
const Term* Resolver::resolve(const Expression& expression, Scope& scope, Terms arguments) {
  const DepthGuard guard(depth_, expression.place);
  const bool isBox = expression.form == Form::Box;
  if (isBox || expression.isOperator(".")) {
    Terms inner;
    for (const Expression& operand :
         std::span(expression.operands).subspan(isBox ? 1 : 0, expression.operands.size() - 1)) {
      inner.push_back(resolve(operand, scope));
    }
    inner.insert(inner.end(), arguments.begin(), arguments.end());
    return resolve(expression.operands[isBox ? 0 : 1], scope, std::move(inner));
  }
  const Term* term = expression.form == Form::Name ? name(expression, scope, arguments)
                                                   : resolveWhole(expression, scope);
  for (const Term* argument : arguments)
    term = terms.apply(".", {argument, term}, expression.place);
  DepthGuard::require(term->height, expression.place);
  return term;
}

const Term* Resolver::resolveWhole(const Expression& expression, Scope& scope) {
  if (expression.form == Form::Number) {
    return terms.make(Op::Number, 1, {}, std::stoll(expression.text));
  }
  if (expression.form == Form::Quantifier) return quantified(expression, scope);
  if (expression.form == Form::Let) {
    const Term* value = resolve(expression.operands[0], scope);
    const Term* variable = declare(expression.text, value->arity, scope);
    const Term* result = resolve(expression.operands[1], scope);
    scope.locals.pop_back();
    return terms.make(Op::Let, result->arity, {value, result}, variable->value);
  }
  Terms operands;
  for (const Expression& operand : expression.operands) {
    operands.push_back(resolve(operand, scope));
    if (expression.isOperator("&&")) terms.formula(operands.back(), operand.place);
  }
  return terms.apply(expression.text, operands, expression.place);
}

const Term* Resolver::declare(const std::string& name, unsigned arity, Scope& scope) {
  const Term* variable = terms.make(Op::Variable, arity, {}, scope.slots++);
  scope.locals.emplace_back(name, variable);
  return variable;
}

// One binder per variable, nested; `disj` takes the earlier variables out of a later one's domain.
const Term* Resolver::quantified(const Expression& binder, Scope& scope) {
  Terms domains;
  for (const Declaration& declaration : binder.declarations) {
    const Term* domain = resolve(declaration.bound, scope);
    if (domain->arity > 1 ||
        (!declaration.multiplicity.empty() && declaration.multiplicity != "one")) {
      unsupported(declaration.bound.place, "quantifying over sets or relations");
    }
    terms.set(domain, declaration.bound.place);
    for (const std::string& variable : declaration.names) {
      domains.push_back(domain);
      const Term* earlier = declare(variable, 1, scope);
      DepthGuard::require(static_cast<unsigned>(scope.locals.size()), binder.place);
      if (declaration.disjoint) domain = terms.make(Op::Difference, 1, {domain, earlier});
    }
  }
  const std::string& keyword = binder.text;
  const Place& place = binder.operands[0].place;
  const Term* term = resolve(binder.operands[0], scope);
  term = keyword == "sum" ? terms.number(term, place) : terms.formula(term, place);
  if (keyword == "all") term = terms.negation(term);
  const bool collects = keyword == "{" || keyword == "one" || keyword == "lone";
  if (collects && domains.size() > kMaxArity) fail(place, "arity is limited to {}", kMaxArity);
  const Op op = collects ? Op::Comprehension : keyword == "sum" ? Op::Summation : Op::Exists;
  for (auto domain = domains.rbegin(); domain != domains.rend(); ++domain) {
    const std::int64_t slot = scope.locals.back().second->value;
    scope.locals.pop_back();
    term = terms.make(op, term->arity + (collects ? 1 : 0), {*domain, term}, slot);
  }
  if (keyword == "all" || keyword == "no") return terms.negation(term);
  return collects && keyword != "{" ? terms.apply(keyword, {term}, place) : term;
}

// A macro's parameters take the arities of its arguments.
std::vector<unsigned> Resolver::parameterArities(const Candidate& callee, const Terms& arguments) {
  const Definition& definition = *callee.definition;
  std::vector<unsigned> arities;
  if (definition.paragraph == Paragraph::Macro) {
    for (std::size_t index = 0; index < definition.parameters.size(); ++index) {
      arities.push_back(index < arguments.size() ? arguments[index]->arity : 1);
    }
    return arities;
  }
  if (const auto known = declaredArities_.find(&definition); known != declaredArities_.end()) {
    return known->second;
  }
  Scope scope{callee.where};
  for (const Declaration& declaration : definition.parameters) {
    const unsigned arity =
        resolve(declaration.bound, scope)->arity + (declaration.multiplicity == "seq" ? 1 : 0);
    for (const std::string& parameter : declaration.names) {
      arities.push_back(declare(parameter, arity, scope)->arity);
    }
  }
  return declaredArities_[&definition] = arities;
}

const Term* Resolver::body(const Candidate& callee, const std::vector<unsigned>& arities) {
  const Definition& definition = *callee.definition;
  const auto [known, added] = bodies_.try_emplace({&definition, arities}, nullptr);
  if (!added && known->second == nullptr) {
    unsupported(definition.place, fmt::format("the recursion in {}", definition.name));
  }
  if (!added) return known->second;
  Scope scope{callee.where};
  for (const Declaration& declaration : definition.parameters) {
    for (const std::string& parameter : declaration.names) {
      declare(parameter, arities[scope.locals.size()], scope);
    }
  }
  const Term* term = resolve(definition.body, scope);
  if (definition.paragraph == Paragraph::Function && term->arity == 0) {
    fail(definition.place, "the function {} yields a formula", definition.name);
  }
  if (definition.paragraph == Paragraph::Predicate ||
      definition.paragraph == Paragraph::Assertion) {
    terms.formula(term, definition.body.place);
  }
  return known->second = term;
}

// Null if the leading arguments do not fit the parameters; otherwise they are used up.
const Term* Resolver::call(const Candidate& callee, Terms& arguments) {
  if (callee.definition->paragraph == Paragraph::Assertion) return nullptr;
  const std::vector<unsigned> arities = parameterArities(callee, arguments);
  if (arities.size() > arguments.size()) return nullptr;
  const auto used = std::span(arguments).first(arities.size());
  if (!std::ranges::equal(used, arities, {}, &Term::arity)) return nullptr;
  Terms operands{body(callee, arities)};
  operands.insert(operands.end(), used.begin(), used.end());
  arguments.erase(arguments.begin(), arguments.begin() + std::ssize(used));
  return terms.make(Op::Call, operands[0]->arity, operands);
}

}  // namespace cfgsmith::alloy
