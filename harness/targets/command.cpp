#include "emit/amber.hpp"
#include "harness/targets/amber.hpp"
#include "harness/targets/tool.hpp"
#include "support/error.hpp"

namespace cfgsmith {
namespace {

using enum Outcome::Status;

// A user's shell command. The paths put into it need no quoting, and so suit any.
class Command : public Tool {
 public:
  explicit Command(const TargetOptions& options)
      : Tool({.scratch = options.scratch}, "/bin/sh"), text_(options.argument) {
    if (!mentions("{}") && !mentions("{amber}"))
      throw InputError("the command needs {{}} for the module, or {{amber}} for the test");
  }

 private:
  static constexpr int kSkipCode = 77;
  static constexpr int kNotExecutable = 126;
  static constexpr int kNotFound = 127;

  [[nodiscard]] bool mentions(std::string_view placeholder) const {
    return text_.find(placeholder) != std::string::npos;
  }

  [[nodiscard]] Description describe() const override {
    Capabilities capabilities{{Feature::Ballots}};
    if (mentions("{amber}"))
      capabilities = {capabilities.lacks | kBeyondAmber, kNewestSpirv, kDeepestSafeNesting};
    return {mentions("{out}") ? TargetRole::Transformer : TargetRole::Compiler, "version unknown",
            capabilities, mentions("{amber}")};
  }

  Outcome run(const Job& job) override {
    const Test& test = job.test;
    const bool runsTest = mentions("{amber}");
    const std::string output = freshFile("out.spv");
    const std::string script =
        filledIn(text_, fileWith("in.spv", asBytes(test.module)),
                 runsTest ? fileWith("test.amber", toAmber(test)) : "", output);
    Outcome outcome =
        step({"running the command", runsTest ? Stage::Actor::Device : Stage::Actor::Compiler},
             {program(), "-c", script});
    if (lastExitCode == kSkipCode) return {Skipped, "by the command"};
    if (lastExitCode == kNotExecutable || lastExitCode == kNotFound) return outcome;
    if (runsTest) {
      if (auto told = readAmberOutput(outcome)) return *told;
      if (outcome.status == Rejected) outcome.status = Mismatch;
    }
    if (mentions("{out}")) return translation(test, outcome, output);
    return outcome.status == Done && !runsTest ? Outcome{OnlyCompiled} : unlessDeclined(outcome);
  }

  std::string text_;
};

}  // namespace

std::unique_ptr<Target> makeCommand(const TargetOptions& options) {
  return std::make_unique<Command>(options);
}

}  // namespace cfgsmith
