#pragma once

#include <fmt/format.h>

#include <set>

#include "cli/rule_options.hpp"
#include "generator/generator.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cfgsmith::cli {

// Which graphs are wanted: --where or --violate, and what they are read by.
class ConstraintOptions {
 public:
  void declare(Options& options) {
    options
        .text(
            "--where", formula_,
            fmt::format("What the graphs satisfy, in Alloy syntax (default: {})", kDefaultFormula))
        .texts("--violate", violated_, "Break exactly these rules, separated by commas")
        .excludes("--where")
        .number("--max-successors", maxSuccessors_, 0, kMaxSuccessors, "Per block (default: 4)");
    rules_.declare(options, "alloy");
  }

  [[nodiscard]] bool isAnyGiven() const {
    return formula_ || violates() || maxSuccessors_ || !rules_.name.empty() || rules_.version;
  }
  [[nodiscard]] bool violates() const { return !violated_.empty(); }
  [[nodiscard]] std::optional<SpirvVersion> version() const { return rules_.version; }

  [[nodiscard]] Constraint constraint() const {
    if (!violates()) return where(formula(), rules_.rules(), maxSuccessors());
    const std::vector<std::string> names = commaSeparated(violated_);
    if (names.empty()) throw InputError("--violate: name at least one rule");
    return violating(names, rules_.rules(), maxSuccessors());
  }

  // The same whether or not defaults are spelt out, and in whatever order rules are named.
  [[nodiscard]] std::string text() const {
    const std::vector<std::string> names = commaSeparated(violated_);
    return fmt::format("{}|{}|{}|{}|{}", formula(),
                       fmt::join(std::set(names.begin(), names.end()), ","), maxSuccessors(),
                       rules_.bySpecification(), rules_.version.value_or(SpirvVersion()).minor);
  }

 private:
  [[nodiscard]] std::string formula() const {
    return formula_.value_or(std::string(kDefaultFormula));
  }
  [[nodiscard]] std::uint32_t maxSuccessors() const { return maxSuccessors_.value_or(4); }

  std::optional<std::string> formula_;
  std::vector<std::string> violated_;
  std::optional<std::uint32_t> maxSuccessors_;
  RuleOptions rules_;
};

// How they are found: --engine.
class EngineOption {
 public:
  void declare(Options& options) {
    options.choice("--engine", name_, {"default", "z3"}, "z3 takes every graph from the solver");
  }
  [[nodiscard]] Engine engine() const { return name_ == "z3" ? Engine::Z3 : Engine::Default; }

 private:
  std::string name_ = "default";
};

}  // namespace cfgsmith::cli
