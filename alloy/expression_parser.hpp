#pragma once

#include "alloy/tokens.hpp"

namespace cfgsmith::alloy {

class ExpressionParser {
 public:
  explicit ExpressionParser(Tokens& tokens) : tokens_(tokens) {}

  Expression expression() { return binary(0); }
  // `{ a b c }`, as a conjunction.
  Expression block();
  // `a, b: X, disj c, d: Y`
  std::vector<Declaration> declarations();
  // What follows the colon of a declaration.
  void bound(Declaration& declaration);

 private:
  Expression binary(int lowestLevel);
  Expression infix(Expression left, int level);
  Expression prefix();
  Expression postfix();
  Expression primary();
  Expression binder();
  Expression let();
  Expression body();
  [[nodiscard]] bool declarationAhead(std::size_t ahead) const;
  [[nodiscard]] int infixLevel() const;

  Tokens& tokens_;
  unsigned depth_ = 0;
};

}  // namespace cfgsmith::alloy
