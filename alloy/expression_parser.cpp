#include "alloy/expression_parser.hpp"

#include <algorithm>
#include <utility>

namespace cfgsmith::alloy {
namespace {

// Alloy's precedence, loosest first.
enum Level : std::int8_t {
  kNone = -1,
  kOr,
  kIff,
  kImplies,
  kAnd,
  kNot,
  kCompare,
  kMultiplicity,
  kShift,
  kUnion,
  kCount,
  kOverride,
  kIntersect,
  kProduct,
  kDomain,
  kRange,
};

const std::initializer_list<std::string_view> kComparisons{"in", "=", "<", ">", "<=", ">="};
const std::initializer_list<std::string_view> kMultiplicities{"one", "lone", "some", "set"};

void adopt(Expression& parent, Expression child) {
  parent.height = std::max(parent.height, child.height + 1);
  DepthGuard::require(parent.height, parent.place);
  parent.operands.push_back(std::move(child));
}

template <class... Operands>
Expression node(Form form, std::string text, const Place& place, Operands... operands) {
  Expression result{form, std::move(text), place};
  (adopt(result, std::move(operands)), ...);
  return result;
}

}  // namespace

int ExpressionParser::infixLevel() const {
  if (tokens_.atAny(kComparisons) || (tokens_.at("!") && tokens_.atAny(kComparisons, 1))) {
    return kCompare;
  }
  if (tokens_.atAny(kMultiplicities) && tokens_.at("->", 1)) return kProduct;
  static constexpr std::pair<std::string_view, Level> kLevels[] = {
      {"||", kOr},       {"<=>", kIff},    {"=>", kImplies}, {"&&", kAnd},  {"<<", kShift},
      {">>", kShift},    {">>>", kShift},  {"+", kUnion},    {"-", kUnion}, {"++", kOverride},
      {"&", kIntersect}, {"->", kProduct}, {"<:", kDomain},  {":>", kRange}};
  for (const auto& [symbol, level] : kLevels) {
    if (tokens_.at(symbol)) return level;
  }
  return kNone;
}

Expression ExpressionParser::binary(int lowestLevel) {
  const DepthGuard guard(depth_, tokens_.place());
  Expression left = prefix();
  for (int level = 0; (level = infixLevel()) >= lowestLevel;) left = infix(std::move(left), level);
  return left;
}

Expression ExpressionParser::infix(Expression left, int level) {
  const Place place = tokens_.place();
  if (level == kShift) unsupported(place, "a bit shift");
  const bool negated = tokens_.accept("!");
  const auto multiplicity = [&] {
    return level == kProduct && tokens_.atAny(kMultiplicities) ? tokens_.take() : "";
  };
  std::string before = multiplicity();
  std::string symbol = tokens_.take();
  std::string after = multiplicity();
  Expression right = binary(level == kImplies || level == kProduct ? level : level + 1);
  // Long conjunctions and unions, as in a pinned graph, stay flat.
  if ((symbol == "&&" || symbol == "||" || symbol == "+") && left.isOperator(symbol)) {
    adopt(left, std::move(right));
    return left;
  }
  Expression result = node(Form::Operator, symbol, place, std::move(left), std::move(right));
  result.multiplicities = {std::move(before), std::move(after)};
  if (level == kImplies && tokens_.accept("else")) {
    result.text = "else";
    adopt(result, binary(kImplies));
  }
  return negated ? node(Form::Operator, "!", place, std::move(result)) : result;
}

bool ExpressionParser::declarationAhead(std::size_t ahead) const {
  if (tokens_.at("disj", ahead)) ++ahead;
  while (tokens_.at(Token::Type::Name, ahead) && tokens_.at(",", ahead + 1)) ahead += 2;
  return tokens_.at(Token::Type::Name, ahead) && tokens_.at(":", ahead + 1);
}

Expression ExpressionParser::prefix() {
  const Place place = tokens_.place();
  if (tokens_.accept("let")) return let();
  if (tokens_.at("all") ||
      (tokens_.atAny({"some", "no", "one", "lone", "sum"}) && declarationAhead(1))) {
    return binder();
  }
  const int level = tokens_.at("!")                                ? kNot
                    : tokens_.atAny({"some", "no", "one", "lone"}) ? kMultiplicity
                    : tokens_.at("#")                              ? kCount
                                                                   : kNone;
  if (level == kNone) return postfix();
  std::string symbol = tokens_.take();
  return node(Form::Operator, std::move(symbol), place, binary(level));
}

Expression ExpressionParser::postfix() {
  Expression left = primary();
  while (tokens_.atAny({".", "["})) {
    const Place place = tokens_.place();
    if (tokens_.take() == ".") {
      left = node(Form::Operator, ".", place, std::move(left), primary());
      continue;
    }
    left = node(Form::Box, "[]", place, std::move(left));
    while (!tokens_.accept("]")) {
      if (left.operands.size() > 1 && !tokens_.accept(",")) tokens_.unexpected("',' or ']'");
      adopt(left, expression());
    }
  }
  return left;
}

Expression ExpressionParser::primary() {
  const Place place = tokens_.place();
  const DepthGuard guard(depth_, place);
  if (tokens_.atAny({"~", "*", "^"})) {
    std::string symbol = tokens_.take();
    return node(Form::Operator, std::move(symbol), place, primary());
  }
  if (tokens_.accept("(")) {
    Expression inner = expression();
    tokens_.expect(")");
    return inner;
  }
  if (tokens_.at("{")) return declarationAhead(1) ? binder() : block();
  if (tokens_.at(Token::Type::Number) || (tokens_.at("-") && tokens_.at(Token::Type::Number, 1))) {
    const int sign = tokens_.accept("-") ? -1 : 1;
    return node(Form::Number, std::to_string(sign * tokens_.number()), place);
  }
  if (tokens_.accept("@")) return node(Form::Name, "@" + tokens_.name(), place);
  if (!tokens_.at(Token::Type::Name) && !tokens_.atAny({"disj", "sum"})) {
    tokens_.unexpected("an expression");
  }
  return node(Form::Name, tokens_.take(), place);
}

Expression ExpressionParser::block() {
  Expression conjunction = node(Form::Operator, "&&", tokens_.place());
  tokens_.expect("{");
  while (!tokens_.accept("}")) adopt(conjunction, expression());
  if (conjunction.operands.size() == 1) return std::move(conjunction.operands.front());
  return conjunction;
}

Expression ExpressionParser::body() {
  if (tokens_.at("{")) return block();
  tokens_.expect("|");
  return expression();
}

Expression ExpressionParser::binder() {
  const Place place = tokens_.place();
  Expression result = node(Form::Quantifier, tokens_.take(), place);
  result.declarations = declarations();
  for (const Declaration& declaration : result.declarations) {
    result.height = std::max(result.height, declaration.bound.height + 1);
  }
  const bool comprehension = result.text == "{";
  adopt(result, comprehension && tokens_.at("}") ? node(Form::Operator, "&&", place) : body());
  if (comprehension) tokens_.expect("}");
  return result;
}

Expression ExpressionParser::let() {
  const Place place = tokens_.place();
  const DepthGuard guard(depth_, place);
  std::string name = tokens_.name();
  tokens_.expect("=");
  Expression value = expression();
  return node(Form::Let, std::move(name), place, std::move(value),
              tokens_.accept(",") ? let() : body());
}

void ExpressionParser::bound(Declaration& declaration) {
  declaration.disjointValues = tokens_.accept("disj");
  if (tokens_.atAny(kMultiplicities) || tokens_.at("seq"))
    declaration.multiplicity = tokens_.take();
  declaration.bound = binary(kShift);
}

std::vector<Declaration> ExpressionParser::declarations() {
  std::vector<Declaration> result;
  do {
    Declaration& declaration = result.emplace_back();
    tokens_.accept("private");
    declaration.disjoint = tokens_.accept("disj");
    do {
      declaration.names.push_back(tokens_.name());
    } while (tokens_.accept(","));
    const bool defined = tokens_.accept("=");
    if (!defined) tokens_.expect(":");
    bound(declaration);
    if (defined) declaration.multiplicity = "=";
  } while (tokens_.accept(",") && !tokens_.at("}"));
  return result;
}

void collectConjuncts(const Expression& expression, std::vector<const Expression*>& conjuncts) {
  if (!expression.isOperator("&&")) return conjuncts.push_back(&expression);
  for (const Expression& operand : expression.operands) collectConjuncts(operand, conjuncts);
}

Expression parseFormula(std::string_view text, const std::string& source) {
  Tokens tokens(text, source);
  Expression formula = ExpressionParser(tokens).expression();
  if (!tokens.at(Token::Type::End)) tokens.unexpected("an operator or the end of the formula");
  return formula;
}

}  // namespace cfgsmith::alloy
