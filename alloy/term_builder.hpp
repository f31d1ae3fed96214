#pragma once

#include <memory>

#include "alloy/syntax.hpp"
#include "alloy/term.hpp"

namespace cfgsmith::alloy {

using Terms = std::vector<const Term*>;

// Makes terms, and refuses operands of the wrong arity with an error at `place`.
class TermBuilder {
 public:
  [[nodiscard]] std::shared_ptr<const TermStore> store() const { return store_; }

  // Unchecked.
  const Term* make(Op op, unsigned arity, Terms operands = {}, std::int64_t value = 0);

  // Any of Alloy's unary, binary and conditional operators, by its spelling.
  const Term* apply(std::string_view symbol, const Terms& operands, const Place& place);

  const Term* formula(const Term* term, const Place& place);
  const Term* set(const Term* term, const Place& place);
  // Where Alloy expects a number it takes the sum of a set.
  const Term* number(const Term* term, const Place& place);
  const Term* negation(const Term* term) { return make(Op::Not, 0, {term}); }
  const Term* word(std::size_t index, Terms arguments = {});
  const Term* universe();

 private:
  const Term* logical(std::string_view symbol, const Terms& operands, const Place& place);
  const Term* comparison(std::string_view symbol, const Terms& operands, const Place& place);
  const Term* unary(std::string_view symbol, const Term* operand, const Place& place);
  const Term* binary(std::string_view symbol, const Terms& operands, const Place& place);

  std::shared_ptr<TermStore> store_ = std::make_shared<TermStore>();
  std::vector<const Term*> plainWords_;
  const Term* universe_ = nullptr;
};

}  // namespace cfgsmith::alloy
