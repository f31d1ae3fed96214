// The syntax tree of Alloy formulas and modules, before any name is looked up.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "support/error.hpp"

namespace cfgsmith::alloy {

struct Place {
  std::shared_ptr<const std::string> source;
  std::uint32_t line = 1;
  std::uint32_t column = 1;
};

template <class... Args>
[[noreturn]] void fail(const Place& place, fmt::format_string<Args...> format, Args&&... args) {
  throw InputError("{}:{}:{}: {}", *place.source, place.line, place.column,
                   fmt::format(format, std::forward<Args>(args)...));
}

[[noreturn]] inline void unsupported(const Place& place, std::string_view construct) {
  fail(place, "{} is outside the fragment of Alloy that cfgsmith reads", construct);
}

// Whether a word belongs to the temporal logic of Alloy 6.
bool isTemporal(std::string_view word);

// Bounds every recursion over a formula, so that hostile input cannot overflow the stack.
inline constexpr unsigned kMaxDepth = 400;

class DepthGuard {
 public:
  DepthGuard(unsigned& depth, const Place& place) : depth_(depth) { require(++depth_, place); }
  ~DepthGuard() { --depth_; }
  DepthGuard(const DepthGuard&) = delete;
  DepthGuard& operator=(const DepthGuard&) = delete;

  static void require(unsigned depth, const Place& place) {
    if (depth > kMaxDepth) fail(place, "nested deeper than the limit of {} levels", kMaxDepth);
  }

 private:
  unsigned& depth_;
};

enum class Form : std::uint8_t {
  Name,
  Number,
  Operator,    // `text` is its one canonical spelling.
  Box,         // operands[0][operands[1], ...]
  Quantifier,  // `text` is the keyword, or "{" for a comprehension; one operand, the body.
  Let,         // `text` is the name; the operands are its value and the body.
};

struct Declaration;

struct Expression {
  Form form = Form::Name;
  std::string text;
  Place place;
  std::vector<Expression> operands;
  std::vector<Declaration> declarations;
  std::array<std::string, 2> multiplicities;  // On either side of an arrow.
  unsigned height = 1;

  [[nodiscard]] bool isName(std::string_view name) const {
    return form == Form::Name && text == name;
  }
  [[nodiscard]] bool isOperator(std::string_view symbol) const {
    return form == Form::Operator && text == symbol;
  }
};

struct Declaration {
  std::vector<std::string> names;
  bool disjoint = false;
  std::string multiplicity;  // "one", "set", "seq", ..., "=" for all of it, or empty.
  Expression bound;
  bool disjointValues = false;  // `disj` after the colon.
};

enum class Paragraph : std::uint8_t { Function, Predicate, Macro, Assertion };

struct Definition {
  Paragraph paragraph = Paragraph::Predicate;
  std::string name;
  Place place;
  std::vector<Declaration> parameters;  // A macro's have names only.
  Expression body;
};

struct Signature {
  std::string name;
  Place place;
  bool isAbstract = false;
  std::string multiplicity;
  std::vector<std::string> parents;  // Only a subset has more than one.
  bool isSubset = false;
  bool equalsParents = false;
  bool isEnum = false;
  std::vector<Declaration> fields;
  std::optional<Expression> fact;
};

struct Scope {
  std::string name;  // Empty for the overall scope.
  Place place;
  std::int64_t size = 0;
  bool exact = false;
};

struct Command {
  std::string name;
  Place place;
  bool isCheck = false;
  std::optional<Expression> body;  // Without one, `target` names a predicate or assertion.
  std::string target;
  std::vector<Scope> scopes;
  std::optional<bool> expectsInstance;
};

struct Import {
  std::string path;
  std::string alias;
  Place place;
  std::vector<std::string> arguments;
};

struct ModuleParameter {
  std::string name;
  bool exact = false;
};

struct Module {
  std::string name;
  std::vector<ModuleParameter> parameters;
  std::vector<Import> imports;
  std::vector<Signature> signatures;
  std::vector<Definition> definitions;
  std::vector<Expression> facts;
  std::vector<Command> commands;
};

// The operands of an expression's top-level conjunctions.
void collectConjuncts(const Expression& expression, std::vector<const Expression*>& conjuncts);

// Both throw an InputError with `source`, the line and the column.
Expression parseFormula(std::string_view text, const std::string& source);
Module parseModule(std::string_view text, const std::string& source);

}  // namespace cfgsmith::alloy
