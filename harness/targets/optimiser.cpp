#include <absl/strings/str_split.h>

#include "harness/targets/tool.hpp"
#include "spirv/validation.hpp"

namespace cfgsmith {
namespace {

std::string wordAfterLast(std::string_view lead, const std::string& text) {
  const std::size_t found = text.rfind(lead);
  if (found == std::string::npos) return {};
  const std::size_t start = found + lead.size();
  return text.substr(start, text.find('\n', start) - start);
}

class Optimiser : public Tool {
 public:
  explicit Optimiser(const TargetOptions& options) : Tool(options, "spirv-opt") {
    keepLoaded(program());
  }

 private:
  [[nodiscard]] Description describe() const override {
    return {TargetRole::Transformer,
            version(),
            {.takesPasses = true, .packBlocks = kUsualPackBlocks / 2}};
  }

  Outcome run(const Job& job) override {
    std::vector<std::string> command{program()};
    for (const std::string& step : job.passes) {
      for (const auto flag : absl::StrSplit(step, ' ')) command.emplace_back(flag);
    }
    const std::string output = freshFile("out.spv");
    command.insert(command.end(), {fileWith("in.spv", asBytes(job.test.module)), "-o", output});
    Outcome outcome = step({"optimising"}, command);
    if (outcome.message.find("Unknown flag") != std::string::npos)
      return {Outcome::Status::Skipped, "a pass that it lacks"};
    if (lacksReconvergence(outcome)) return {Outcome::Status::Skipped, "ballots"};
    if (outcome.status == Outcome::Status::Rejected && mayBeValidatorBug(outcome.message)) {
      command.insert(command.begin() + 1, "--skip-validation");
      outcome = step({"optimising"}, command);
    } else if (outcome.status == Outcome::Status::Rejected && isRefusedByItsValidator(command)) {
      return {Outcome::Status::Skipped, "its own validator refuses it"};
    }
    if (outcome.status == Outcome::Status::Crashed) nameCrashingPass(command, outcome);
    if (outcome.status != Outcome::Status::Done) return outcome;
    outcome = collectModule(job.test, output);
    if (outcome.status == Outcome::Status::BadOutput) nameGuiltyPass(command, outcome);
    return outcome;
  }

  // It validates its input before any pass runs, and that is a bug of spirv-val's.
  bool isRefusedByItsValidator(std::vector<std::string> command) {
    command.erase(command.begin() + 1, command.end() - 3);
    if (step({"optimising"}, command).status != Outcome::Status::Rejected) return false;
    command.insert(command.begin() + 1, "--skip-validation");
    return step({"optimising"}, command).status == Outcome::Status::Done;
  }

  // How a pass dies varies with the state of the heap, so the pass alone is the signature.
  void nameCrashingPass(std::vector<std::string> command, Outcome& outcome) {
    command.insert(command.begin() + 1, "--print-all");
    const Outcome traced = step({"optimising"}, command);
    const std::string pass = wordAfterLast("; IR before pass ", traced.message);
    if (traced.status == Outcome::Status::Crashed && !pass.empty())
      outcome.signature = "in the pass " + pass;
  }

  // Later passes turn one mistake into many different ones, so the first is the signature.
  void nameGuiltyPass(std::vector<std::string> command, Outcome& outcome) {
    command.insert(command.begin() + 1, "--validate-after-all");
    const Outcome checked = step({"optimising"}, command);
    const std::string pass = wordAfterLast("Validation failed after pass ", checked.message);
    if (pass.empty() || mayBeValidatorBug(checked.message)) return;
    outcome.signature = pass + ": " + checked.signature;
    outcome.message = checked.message;
  }
};

}  // namespace

std::unique_ptr<Target> makeOptimiser(const TargetOptions& options) {
  return std::make_unique<Optimiser>(options);
}

}  // namespace cfgsmith
