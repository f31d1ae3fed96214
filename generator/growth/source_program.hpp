// The control flow of a function in GLSL or HLSL. Straight-line code makes no block, so it has
// none.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace cfgsmith::source {

// A first operand, and then these, each behind a && or a ||. Both give the same blocks.
struct Condition {
  std::vector<Condition> shortCircuited;
};

enum class Jump : std::uint8_t { None, Break, Continue, Return };

struct Statement;

// What stands between a pair of braces, or after a case's labels.
struct Body {
  std::vector<Statement> statements;
  Jump jump = Jump::None;
  std::uint32_t literals = 0;  // Of a case.
};

struct Statement {
  // `While` is also any `for` that has a condition, and `while (true)`. `Forever` is `for (;;)`.
  enum class Form : std::uint8_t { If, Switch, While, DoWhile, Forever };

  Form form = Form::If;
  Condition condition;
  std::vector<Body> bodies;  // Then and perhaps else, the cases in order, or a loop's one.
  std::optional<std::size_t> defaultCase;

  [[nodiscard]] bool isLoop() const { return form >= Form::While; }
};

}  // namespace cfgsmith::source
