// Binders, applications and calls. Looking a name up is in names.cpp.
#include "alloy/resolver.hpp"

#include <algorithm>
#include <span>

#include "alloy/types.hpp"

namespace cfgsmith::alloy {
namespace {

bool hasMultiplicities(const Expression& expression) {
  return expression.isOperator("->") &&
         (!expression.multiplicities[0].empty() || !expression.multiplicities[1].empty() ||
          std::ranges::any_of(expression.operands, hasMultiplicities));
}

}  // namespace

const Term* Resolver::formula(const Expression& expression, const Namespace& where) {
  Scope scope{&where};
  return terms.formula(resolveSettled(expression, scope), expression.place);
}

const Term* Resolver::relation(const Expression& expression, const Namespace& where) {
  Scope scope{&where};
  return resolveSettled(expression, scope);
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
  return resolveSettled(forAll, scope);
}

Resolver::Field Resolver::field(const Term* owner, const Declaration& declaration,
                                std::size_t helper, std::vector<std::string> earlier,
                                const Namespace& where) {
  const Place& place = declaration.bound.place;
  Scope scope{&where, {}, std::move(earlier)};
  const Term* self = declare("this", {1, owner->type}, scope);
  const Bound values = bound(declaration, scope);
  const unsigned arity = values.all->arity + 1;
  if (arity > kMaxArity) fail(place, "arity is limited to {}", kMaxArity);
  const Term* possible = terms.make(Op::Comprehension, arity, {owner, values.all}, self->value);
  const Term* relation =
      terms.make({Op::Helper, arity, static_cast<std::int64_t>(helper), {}, possible->type});
  const Term* own = joined(relation, {self}, place);
  Terms demands{conforms(terms, own, values, scope.slots, place)};
  if (declaration.disjointValues) {
    const Term* others = joined(relation, {terms.apply("-", {owner, self}, place)}, place);
    demands.push_back(terms.apply("no", {terms.apply("&", {own, others}, place)}, place));
  }
  const Term* broken = terms.negation(terms.make(Op::And, 0, demands));
  return {relation, possible,
          terms.negation(terms.make(Op::Exists, 0, {owner, broken}, self->value))};
}

const Term* Resolver::definition(const Definition& definition, const Namespace& where) {
  const Candidate callee{&definition, &where};
  return body(callee, declaredParameters(callee));
}

const Term* Resolver::commandTarget(const Command& command, const Namespace& where) {
  const Paragraph wanted = command.isCheck ? Paragraph::Assertion : Paragraph::Predicate;
  for (const Candidate& candidate : candidates(command.target, where)) {
    const Definition* definition = candidate.definition;
    if (definition == nullptr || definition->paragraph != wanted) continue;
    return formula(
        {Form::Quantifier, "some", definition->place, {definition->body}, definition->parameters},
        *candidate.where);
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
  const Term* term = expression.form == Form::Name
                         ? name(expression, scope, std::move(arguments))
                         : joined(resolveWhole(expression, scope), arguments, expression.place);
  DepthGuard::require(term->height, expression.place);
  return term;
}

// Where no context is to come that could pick among a name's meanings.
const Term* Resolver::resolveSettled(const Expression& expression, Scope& scope) {
  return settled(terms, resolve(expression, scope));
}

const Term* Resolver::joined(const Term* term, const Terms& arguments, const Place& place) {
  for (const Term* argument : arguments) term = terms.apply(".", {argument, term}, place);
  return term;
}

const Term* Resolver::resolveWhole(const Expression& expression, Scope& scope) {
  const Place& place = expression.place;
  if (expression.form == Form::Number) {
    return terms.make(Op::Number, 1, {}, std::stoll(expression.text));
  }
  if (expression.form == Form::Quantifier) return quantified(expression, scope);
  if (expression.form == Form::Let) {
    const Term* value = resolveSettled(expression.operands[0], scope);
    const Term* variable = declare(expression.text, {value->arity, value->type}, scope);
    const Term* result = resolveSettled(expression.operands[1], scope);
    scope.locals.pop_back();
    return terms.make(Op::Let, result->arity, {value, result}, variable->value);
  }
  if (hasMultiplicities(expression)) {
    fail(place, "an arrow has multiplicities only in a declaration, or after 'in'");
  }
  if (expression.isOperator("in") && hasMultiplicities(expression.operands[1])) {
    const Term* value = resolve(expression.operands[0], scope);
    const Bound allowed = bound(expression.operands[1], "", scope, value->type);
    value = settled(terms, narrowed(terms, value, allowed.all->type));
    return conforms(terms, value, allowed, scope.slots, place);
  }
  Terms operands;
  for (const Expression& operand : expression.operands) {
    operands.push_back(resolve(operand, scope));
    if (expression.isOperator("&&")) terms.formula(operands.back(), operand.place);
  }
  const Term* term = terms.apply(expression.text, operands, place);
  return term->arity == 0 ? settled(terms, term) : term;
}

Bound Resolver::bound(const Expression& expression, const std::string& multiplicity, Scope& scope,
                      Type wanted) {
  const DepthGuard guard(depth_, expression.place);
  std::vector<Bound> sides;
  if (multiplicity == "seq") {
    sides = {{terms.make(Op::Indices, 1)}, bound(expression, "lone", scope, kAnyType)};
  } else if (hasMultiplicities(expression)) {
    for (const std::size_t side : {0U, 1U}) {
      sides.push_back(
          bound(expression.operands[side], expression.multiplicities[side], scope, wanted));
      std::shift_left(wanted.begin(), wanted.end(), sides.back().all->arity);
    }
  }
  const Term* all = sides.empty()
                        ? settled(terms, narrowed(terms, resolve(expression, scope), wanted))
                        : terms.apply("->", {sides[0].all, sides[1].all}, expression.place);
  if (all->arity == 0) fail(expression.place, "expected a set or relation, found a formula");
  return {all, multiplicity, std::move(sides)};
}

Bound Resolver::bound(const Declaration& declaration, Scope& scope) {
  Bound result = bound(declaration.bound, declaration.multiplicity, scope, kAnyType);
  if (result.multiplicity.empty() && result.all->arity == 1) result.multiplicity = "one";
  return result;
}

const Term* Resolver::declare(const std::string& name, const Parameter& shape, Scope& scope) {
  const Term* variable = terms.make({Op::Variable, shape.first, scope.slots++, {}, shape.second});
  scope.locals.emplace_back(name, variable);
  return variable;
}

// One binder per variable, nested; `disj` takes the earlier variables out of a later one's domain.
const Term* Resolver::quantified(const Expression& binder, Scope& scope) {
  struct Variable {
    const Term* domain;
    const Term* demands;  // Null for an atom.
    Place place;
  };
  const std::string& keyword = binder.text;
  const bool collects = keyword == "{" || keyword == "one" || keyword == "lone";
  std::vector<Variable> variables;
  for (const Declaration& declaration : binder.declarations) {
    const Place& place = declaration.bound.place;
    const Bound declared = bound(declaration, scope);
    if (!declared.isAtom() && (collects || keyword == "sum")) {
      unsupported(place, "counting or collecting sets or relations");
    }
    const Term* domain = declared.all;
    for (const std::string& name : declaration.names) {
      const Term* variable = declare(name, {domain->arity, domain->type}, scope);
      DepthGuard::require(static_cast<unsigned>(scope.locals.size()), binder.place);
      variables.push_back(
          {domain,
           declared.isAtom() ? nullptr : conforms(terms, variable, declared, scope.slots, place),
           place});
      if (declaration.disjoint) domain = terms.apply("-", {domain, variable}, place);
    }
  }
  const Place& place = binder.operands[0].place;
  const Term* term = resolveSettled(binder.operands[0], scope);
  term = keyword == "sum" ? terms.number(term, place) : terms.formula(term, place);
  if (keyword == "all") term = terms.negation(term);
  if (collects && variables.size() > kMaxArity) fail(place, "arity is limited to {}", kMaxArity);
  const Op op = collects ? Op::Comprehension : keyword == "sum" ? Op::Summation : Op::Exists;
  for (; !variables.empty(); variables.pop_back(), scope.locals.pop_back()) {
    const auto& [domain, demands, declaredAt] = variables.back();
    const auto& [name, variable] = scope.locals.back();
    if (demands != nullptr) term = terms.make(Op::And, 0, {demands, term});
    term = terms.make({.op = demands != nullptr ? Op::Choose : op,
                       .arity = term->arity + (collects ? 1 : 0),
                       .value = variable->value,
                       .operands = {domain, term},
                       .origin = std::make_shared<Origin>(Origin{name, declaredAt})});
  }
  if (keyword == "all" || keyword == "no") return terms.negation(term);
  return collects && keyword != "{" ? terms.apply(keyword, {term}, place) : term;
}

const Resolver::Parameters& Resolver::declaredParameters(const Candidate& callee) {
  const Definition& definition = *callee.definition;
  if (const auto known = declaredParameters_.find(&definition);
      known != declaredParameters_.end()) {
    return known->second;
  }
  Parameters parameters;
  Scope scope{callee.where};
  for (const Declaration& declaration : definition.parameters) {
    const Term* all =
        definition.paragraph == Paragraph::Macro ? terms.universe() : bound(declaration, scope).all;
    for (const std::string& name : declaration.names) {
      declare(name, parameters.emplace_back(all->arity, all->type), scope);
    }
  }
  return declaredParameters_[&definition] = parameters;
}

const Term* Resolver::body(const Candidate& callee, const Parameters& parameters) {
  const Definition& definition = *callee.definition;
  const auto [known, added] = bodies_.try_emplace({&definition, parameters}, nullptr);
  if (!added && known->second == nullptr) {
    unsupported(definition.place, fmt::format("the recursion in {}", definition.name));
  }
  if (!added) return known->second;
  Scope scope{callee.where};
  for (const Declaration& declaration : definition.parameters) {
    for (const std::string& name : declaration.names) {
      declare(name, parameters[scope.locals.size()], scope);
    }
  }
  const Term* term = resolveSettled(definition.body, scope);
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
const Term* Resolver::call(const Candidate& callee, Terms& arguments, bool byType) {
  const Paragraph paragraph = callee.definition->paragraph;
  if (paragraph == Paragraph::Assertion) return nullptr;
  Parameters parameters = declaredParameters(callee);
  if (parameters.size() > arguments.size()) return nullptr;
  for (std::size_t index = 0; index < parameters.size() && paragraph != Paragraph::Macro; ++index) {
    const auto& [arity, type] = parameters[index];
    if (arguments[index]->arity != arity || (byType && !mayMeet(*arguments[index], type))) {
      return nullptr;
    }
  }
  Terms operands{nullptr};
  for (auto& [arity, type] : parameters) {
    const Term* argument = arguments[operands.size() - 1];
    if (paragraph == Paragraph::Macro) type = kAnyType;
    argument = operands.emplace_back(settled(terms, narrowed(terms, argument, type)));
    // What a parameter leaves open, its argument settles.
    arity = argument->arity;
    for (unsigned column = 0; column < kMaxArity; ++column) {
      if (type[column] == kAnySort) type[column] = argument->type[column];
    }
  }
  // A definition may use another of its own name.
  const auto known = bodies_.find({callee.definition, parameters});
  if (byType && known != bodies_.end() && known->second == nullptr) return nullptr;
  operands[0] = body(callee, parameters);
  arguments.erase(arguments.begin(), arguments.begin() + std::ssize(parameters));
  return terms.make(Op::Call, operands[0]->arity, operands);
}

}  // namespace cfgsmith::alloy
