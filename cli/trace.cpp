#include <fmt/format.h>

#include "cli/inputs.hpp"
#include "cli/subcommands.hpp"
#include "cli/test_options.hpp"
#include "emit/program/evaluator.hpp"
#include "emit/test.hpp"
#include "support/spelling.hpp"

namespace cfgsmith::cli {
namespace {

class Trace : public Subcommand {
  void declare(Options& options) override {
    inputs_.declare(options);
    options.number("--invocation", only_, 0, 1 << 20, "Only this invocation")
        .flag("--step", stepping_, "One line per block, with the state");
    tests_.declare(options);
  }

  Exit run() override {
    std::uint64_t index = 0;
    return inputs_.forEach([&](const Imported& imported) {
      const std::optional<Recipe> recipe = tests_.recipeFor(imported, index++, true);
      if (!recipe) return Exit::Negative;
      const Program program = makeProgram(*recipe);
      const std::uint32_t count = program.invocations();
      print(fmt::format("{}: {}\n", printable(imported.origin),
                        count == 0 ? "no path terminates" : countOf(count, "invocation")));
      if (recipe->functions[0] == imported.graph) sayNames(imported.blockNames());
      if (count > 0 && only_ >= count)
        throw InputError("--invocation: the test has only {}, counted from 0", count);
      for (std::uint32_t invocation = 0; invocation < count; ++invocation) {
        if (only_.value_or(invocation) == invocation) printInvocation(program, invocation);
      }
      return Exit::Success;
    });
  }

  // A trace holds blocks' numbers.
  static void sayNames(std::span<const std::string> names) {
    std::string legend;
    for (BlockId id = 0; id < names.size(); ++id)
      legend += fmt::format("{}b{} is {}", id == 0 ? "" : ", ", id, names[id]);
    if (!legend.empty()) say("{}.", legend);
  }

  static std::string stateOf(const Evaluator& evaluator, std::uint32_t function) {
    std::string text;
    for (std::size_t id = 0; id < evaluator.variables.size(); ++id) {
      const TestVariable& variable = evaluator.program.variables[id];
      if ((variable.function == function || variable.isGlobal()) && variable.name != "position")
        text += fmt::format(" {}={}", variable.name,
                            textOf(evaluator.variables[id].datum, variable.type));
    }
    return text;
  }

  void printInvocation(const Program& program, std::uint32_t invocation) const {
    print(fmt::format("{}:", invocation));
    Evaluator evaluator(program);
    evaluator.onStep = [&](const Step& step) {
      const std::string label = labelOf(step.function, step.block, step.iterations);
      if (!stepping_) return print(" " + label);
      print(fmt::format("\n  {:<16} position={}{} {}", label, step.position,
                        stateOf(evaluator, step.function),
                        step.recorded ? fmt::format("writes {}", step.word) : "writes nothing"));
    };
    evaluator.run(invocation);
    print("\n");
  }

  Inputs inputs_;
  TestOptions tests_;
  std::optional<std::uint32_t> only_;
  bool stepping_ = false;
};

}  // namespace

SubcommandEntry traceCommand() {
  return {"trace", "Run a graph's test and print each invocation's path",
          "graph.json --invocation 3 --step", std::make_unique<Trace>()};
}

}  // namespace cfgsmith::cli
