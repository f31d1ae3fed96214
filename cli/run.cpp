#include "alloy/model_file.hpp"
#include "cli/generation.hpp"
#include "cli/output.hpp"
#include "cli/subcommands.hpp"

namespace cfgsmith::cli {
namespace {

std::string describe(const alloy::Command& command) {
  std::string scopes;
  for (const alloy::Scope& scope : command.scopes) {
    scopes +=
        fmt::format("{}{}{}{}{}", scopes.empty() ? " for " : ", ", scope.exact ? "exactly " : "",
                    scope.size, scope.name.empty() ? "" : " ", scope.name);
  }
  if (command.expectsInstance) scopes += *command.expectsInstance ? " expect 1" : " expect 0";
  return fmt::format("{} {}{} (line {})", command.isCheck ? "check" : "run", command.name, scopes,
                     command.place.line);
}

class Run : public Subcommand {
  void declare(Options& options) override {
    options.text("model", path_, "An .als file")
        .required()
        .text("--command", which_, "Its number, from 0, or its name; without one, list them")
        .number("--blocks", blocks_, 1, kMaxBlocks,
                "Exactly this many, in place of the command's scope")
        .number("--max-successors", maxSuccessors_, 0, kMaxSuccessors,
                "At most this many, if the scope allows more")
        .flag("--expect", byExpectation_,
              "Exit with 0 if the answer is as the command expects, else 1");
    generation_.declare(options);
  }

  Exit run() override {
    alloy::ModelFile model(path_);
    if (which_.empty() && byExpectation_) throw InputError("--expect needs --command");
    if (which_.empty()) {
      if (model.commands().empty()) say("{} has no commands.", path_);
      std::size_t index = 0;
      for (const alloy::Command& command : model.commands()) {
        print(fmt::format("{}: {}\n", index++, describe(command)));
      }
      return Exit::Success;
    }
    const alloy::Command& command = model.command(which_);
    alloy::Request request = model.request(command);
    if (blocks_) request.fewestBlocks = request.mostBlocks = *blocks_;
    request.constraint.maxSuccessors = std::min(request.constraint.maxSuccessors, maxSuccessors_);
    if (command.isCheck) say("Looking for counterexamples to {}.", command.name);
    return generation_.printGraphs(
        {request.constraint, request.fewestBlocks, request.mostBlocks, true,
         [&](Exit usual, bool found) { return judged(command, usual, found); }});
  }

  // Without `expect`, a run should have an instance, and a check none.
  [[nodiscard]] Exit judged(const alloy::Command& command, Exit usual, bool found) const {
    if (!found && usual != Exit::Negative) return byExpectation_ ? Exit::OutOfTime : usual;
    const bool expected = command.expectsInstance.value_or(!command.isCheck);
    if (command.expectsInstance) {
      say("That is {} 'expect {}'.", found == expected ? "in line with" : "CONTRARY to",
          expected ? 1 : 0);
    }
    if (!byExpectation_) return usual;
    return found == expected ? Exit::Success : Exit::Negative;
  }

  std::string path_;
  std::string which_;
  bool byExpectation_ = false;
  std::optional<BlockId> blocks_;
  std::uint32_t maxSuccessors_ = kMaxSuccessors;
  Generation generation_;
};

}  // namespace

SubcommandEntry runCommand() {
  return {"run", "Run a command of an Alloy file",
          "StructuredDominanceCFG.als --command 1 --count 100", std::make_unique<Run>()};
}

}  // namespace cfgsmith::cli
