#pragma once

#include <memory>

#include "alloy/syntax.hpp"
#include "alloy/term.hpp"
#include "model/predicate.hpp"

namespace cfgsmith::alloy {

// Makes terms, and refuses operands of the wrong arity with an error at `place`.
class TermBuilder {
 public:
  [[nodiscard]] std::shared_ptr<const TermStore> store() const { return store_; }

  // Unchecked.
  const Term* make(Op op, unsigned arity, Terms operands = {}, std::int64_t value = 0);
  // The same, for a term with a type or origin of its own.
  const Term* make(Term term);
  // The term with other operands.
  const Term* with(const Term& term, Terms operands);

  // Rebuilds a term from its leaves up, by rebuild(old term, new operands), each part once.
  using Rewrites = absl::flat_hash_map<const Term*, const Term*>;
  using Rebuild = std::function<const Term*(const Term&, Terms)>;
  const Term* rewritten(const Term* term, Rewrites& done, const Rebuild& rebuild);

  // Above the slot of every variable so far.
  std::int64_t unusedSlot() { return slotCount_++; }

  // Any of Alloy's unary, binary and conditional operators, by its spelling.
  const Term* apply(std::string_view symbol, const Terms& operands, const Place& place);

  const Term* formula(const Term* term, const Place& place);
  const Term* set(const Term* term, const Place& place);
  // Where Alloy expects a number it takes the sum of a set.
  const Term* number(const Term* term, const Place& place);
  const Term* negation(const Term* term) { return make(Op::Not, 0, {term}); }
  const Term* word(std::size_t index, Terms arguments = {});
  const Term* conjunction(const PredicateSet& predicates);
  const Term* universe() { return universe_; }
  const Term* truth(bool value) { return make(value ? Op::And : Op::Or, 0); }

 private:
  const Term* logical(std::string_view symbol, const Terms& operands, const Place& place);
  const Term* comparison(std::string_view symbol, const Terms& operands, const Place& place);
  const Term* unary(std::string_view symbol, const Term* operand, const Place& place);
  const Term* binary(std::string_view symbol, const Terms& operands, const Place& place);

  std::shared_ptr<TermStore> store_ = std::make_shared<TermStore>();
  std::vector<const Term*> plainWords_;
  std::int64_t slotCount_ = 0;
  const Term* universe_ = make(Op::Universe, 1);
};

}  // namespace cfgsmith::alloy
