#pragma once

#include <map>
#include <set>

#include "alloy/multiplicity.hpp"
#include "model/predicate.hpp"

namespace cfgsmith::alloy {

// A module's names, and the modules whose names it can see, by alias.
struct Namespace {
  std::multimap<std::string, const Definition*, std::less<>> definitions;
  std::multimap<std::string, const Term*, std::less<>>
      relations;                                               // Helpers' signatures and fields.
  std::map<std::string, const Term*, std::less<>> parameters;  // No other module sees these.
  std::vector<std::pair<std::string, const Namespace*>> opened;

  explicit Namespace(const Module& module = {});
  // A module of util/ that has no signatures or parameters; null for any other path.
  static const Namespace* library(std::string_view path);
};

// Turns expressions into terms. The syntax and namespaces that it is given must outlive it.
class Resolver {
 public:
  // With a rule set, the built-in rules and all the model's functions have names. Without one only
  // signatures and fields do, and the rest need the qualifier `cfgsmith/`.
  explicit Resolver(std::optional<RuleSet> builtInRules) : builtInRules_(builtInRules) {}

  TermBuilder terms;

  const Term* formula(const Expression& expression, const Namespace& where);
  const Term* relation(const Expression& expression, const Namespace& where);
  // For all `this` in the signature; its fields read as `this.field`.
  const Term* signatureFact(const Signature& signature, std::vector<std::string> fields,
                            const Namespace& where);
  struct Field {
    const Term* relation;
    const Term* possible;  // Every tuple that it may hold.
    const Term* demands;   // What its declaration says of it.
  };
  // The helper of that index, as a field of `owner` that follows the earlier ones.
  Field field(const Term* owner, const Declaration& declaration, std::size_t helper,
              std::vector<std::string> earlier, const Namespace& where);
  // The body of a predicate, function or assertion, in which slot i is the i-th parameter.
  const Term* definition(const Definition& definition, const Namespace& where);
  // The predicate, for some value of its parameters, or the assertion that a command names.
  const Term* commandTarget(const Command& command, const Namespace& where);

 private:
  struct Scope {
    const Namespace* names;
    std::vector<std::pair<std::string, const Term*>> locals;
    std::vector<std::string> implicitFields;
    std::int64_t slots = 0;  // Never reused, as one domain may serve several variables.
  };
  // A definition or a relation that bears some name.
  struct Candidate {
    const Definition* definition;
    const Namespace* where;
    unsigned distance = 0;  // In opened modules.
    const Term* relation = nullptr;
  };
  using Parameter = std::pair<unsigned, Type>;  // Arity and type.
  using Parameters = std::vector<Parameter>;

  const Term* resolve(const Expression& expression, Scope& scope, Terms arguments = {});
  const Term* resolveSettled(const Expression& expression, Scope& scope);
  const Term* resolveWhole(const Expression& expression, Scope& scope);
  const Term* joined(const Term* term, const Terms& arguments, const Place& place);
  const Term* quantified(const Expression& binder, Scope& scope);
  Bound bound(const Expression& expression, const std::string& multiplicity, Scope& scope,
              Type wanted);
  Bound bound(const Declaration& declaration, Scope& scope);
  const Term* declare(const std::string& name, const Parameter& shape, Scope& scope);
  const Parameters& declaredParameters(const Candidate& callee);
  const Term* body(const Candidate& callee, const Parameters& parameters);

  const Term* name(const Expression& name, Scope& scope, Terms arguments);
  const Term* bestMeaning(const Expression& name, const std::vector<Candidate>& defined,
                          const Terms& arguments);
  const Term* meaning(const Candidate& candidate, Terms arguments, bool byType, const Place& place);
  const Term* call(const Candidate& callee, Terms& arguments, bool byType);
  const Term* builtIn(std::string_view name, const Place& place, Terms& arguments);
  [[noreturn]] void unknown(const Expression& name, const Scope& scope) const;

  // Nearest first.
  static std::vector<Candidate> candidates(std::string_view name, const Namespace& from);

  std::optional<RuleSet> builtInRules_;
  // Null while a body is being resolved, which is how recursion shows.
  std::map<std::pair<const Definition*, Parameters>, const Term*> bodies_;
  std::map<const Definition*, Parameters> declaredParameters_;
  unsigned depth_ = 0;
};

}  // namespace cfgsmith::alloy
