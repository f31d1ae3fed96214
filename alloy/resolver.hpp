#pragma once

#include <map>
#include <set>

#include "alloy/term_builder.hpp"
#include "model/predicate.hpp"

namespace cfgsmith::alloy {

// A module's definitions, and the modules whose names it can see, by alias.
struct Namespace {
  std::multimap<std::string, const Definition*, std::less<>> definitions;
  std::vector<std::pair<std::string, const Namespace*>> opened;

  explicit Namespace(const Module& module = {});
  // util/relation, or null for any other path.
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
  // For all `this` in the signature; its fields read as `this.field`.
  const Term* signatureFact(const Signature& signature, std::vector<std::string> fields,
                            const Namespace& where);
  // Throws if a predicate, function or assertion has an error, used or not.
  void verify(const Definition& definition, const Namespace& where);
  // The predicate, for some value of its parameters, or the assertion that a command names.
  const Term* commandTarget(const Command& command, const Namespace& where);

 private:
  struct Scope {
    const Namespace* names;
    std::vector<std::pair<std::string, const Term*>> locals;
    std::vector<std::string> implicitFields;
    std::int64_t slots = 0;  // Never reused, as one domain may serve several variables.
  };
  struct Candidate {
    const Definition* definition;
    const Namespace* where;
  };

  const Term* resolve(const Expression& expression, Scope& scope, Terms arguments = {});
  const Term* resolveWhole(const Expression& expression, Scope& scope);
  const Term* quantified(const Expression& binder, Scope& scope);
  const Term* declare(const std::string& name, unsigned arity, Scope& scope);
  const Term* name(const Expression& name, Scope& scope, Terms& arguments);
  const Term* builtIn(std::string_view name, const Place& place, Terms& arguments);
  const Term* call(const Candidate& callee, Terms& arguments);
  std::vector<unsigned> parameterArities(const Candidate& callee, const Terms& arguments);
  const Term* body(const Candidate& callee, const std::vector<unsigned>& arities);
  [[noreturn]] void unknown(const Expression& name, const Scope& scope) const;

  static std::vector<Candidate> candidates(std::string_view name, const Namespace& from);

  std::optional<RuleSet> builtInRules_;
  // Null while a body is being resolved, which is how recursion shows.
  std::map<std::pair<const Definition*, std::vector<unsigned>>, const Term*> bodies_;
  std::map<const Definition*, std::vector<unsigned>> declaredArities_;
  unsigned depth_ = 0;
};

}  // namespace cfgsmith::alloy
