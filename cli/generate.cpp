#include "cli/generation.hpp"
#include "cli/output.hpp"
#include "cli/rule_options.hpp"
#include "cli/subcommands.hpp"

namespace cfgsmith::cli {
namespace {

class Generate : public Subcommand {
  void declare(Options& options) override {
    options.number("--blocks", blocks_, 1, kMaxBlocks, "The exact number of blocks")
        .required()
        .text("--where", formula_, "What the graphs satisfy, in Alloy syntax")
        .texts("--violate", violated_, "Break exactly these rules, separated by commas")
        .excludes("--where")
        .number("--max-successors", maxSuccessors_, 0, kMaxSuccessors, "Per block (default: 4)");
    rules_.declare(options, "alloy");
    generation_.declare(options);
  }

  Exit run() override {
    const std::vector<std::string> names = commaSeparated(violated_);
    if (names.empty() && !violated_.empty()) throw InputError("--violate: name at least one rule");
    const Constraint constraint = names.empty() ? where(formula_, rules_.rules(), maxSuccessors_)
                                                : violating(names, rules_.rules(), maxSuccessors_);
    return generation_.printGraphs({constraint, blocks_, blocks_});
  }

  BlockId blocks_ = 0;
  std::string formula_{kDefaultFormula};
  std::vector<std::string> violated_;
  std::uint32_t maxSuccessors_ = 4;
  RuleOptions rules_;
  Generation generation_;
};

}  // namespace

SubcommandEntry generateCommand() {
  return {"generate", "Print distinct graphs, valid or not",
          "--blocks 12 --count 100 --where 'Valid && #LoopHeader = 2'",
          std::make_unique<Generate>()};
}

}  // namespace cfgsmith::cli
