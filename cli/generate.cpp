#include "cli/constraint_options.hpp"
#include "cli/generation.hpp"
#include "cli/subcommands.hpp"

namespace cfgsmith::cli {
namespace {

class Generate : public Subcommand {
  void declare(Options& options) override {
    options.number("--blocks", blocks_, 1, kMaxBlocks, "The exact number of blocks").required();
    constraint_.declare(options);
    generation_.declare(options);
  }

  Exit run() override {
    return generation_.printGraphs({constraint_.constraint(), blocks_, blocks_});
  }

  BlockId blocks_ = 0;
  ConstraintOptions constraint_;
  Generation generation_;
};

}  // namespace

SubcommandEntry generateCommand() {
  return {"generate", "Print distinct graphs, valid or not",
          "--blocks 12 --count 100 --where 'Valid && #LoopHeader = 2'",
          std::make_unique<Generate>()};
}

}  // namespace cfgsmith::cli
