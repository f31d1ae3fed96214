#include <re2/re2.h>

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
    const ToolCall call{program(), fileWith("in.spv", asBytes(job.test.module)),
                        freshFile("out.spv")};
    CommandLine command = optimiserLine(call, job.passes);
    Outcome outcome = step({"optimising"}, command);
    if (outcome.message.find("Unknown flag") != std::string::npos)
      return {Outcome::Status::Skipped, "a pass that it lacks"};
    if (lacksReconvergence(outcome)) return {Outcome::Status::Skipped, "ballots"};
    if (outcome.status == Outcome::Status::Rejected && mayBeValidatorBug(outcome.message)) {
      command = withFlag(command, kSkipValidation);
      outcome = step({"optimising"}, command);
    } else if (outcome.status == Outcome::Status::Rejected && isRefusedByItsValidator(call)) {
      return {Outcome::Status::Skipped, "its own validator refuses it"};
    }
    if (outcome.status == Outcome::Status::Crashed) nameCrashingPass(command, outcome);
    if (outcome.status != Outcome::Status::Done) return outcome;
    outcome = collectModule(job.test, call.output);
    if (outcome.status == Outcome::Status::BadOutput) nameGuiltyPass(command, outcome);
    return outcome;
  }

  // It validates its input before any pass runs, and that is a bug of spirv-val's.
  bool isRefusedByItsValidator(const ToolCall& call) {
    const CommandLine command = optimiserLine(call, {});
    return step({"optimising"}, command).status == Outcome::Status::Rejected &&
           step({"optimising"}, withFlag(command, kSkipValidation)).status == Outcome::Status::Done;
  }

  // How a pass dies varies with the state of the heap, so the signature has only the pass, and an
  // assertion of the optimiser's own.
  void nameCrashingPass(const CommandLine& command, Outcome& outcome) {
    static const RE2 kOwnAssertion(R"(\.(?:cpp|h):\d+: .*(Assertion `.*' failed))", RE2::Latin1);
    const Outcome traced = step({"optimising"}, withFlag(command, kPrintAll));
    const std::string pass = wordAfterLast(kBeforePass, traced.message);
    if (traced.status != Outcome::Status::Crashed || pass.empty()) return;
    outcome.signature = "in the pass " + pass;
    if (std::string assertion; RE2::PartialMatch(outcome.message, kOwnAssertion, &assertion))
      outcome.signature += ": " + assertion;
  }

  // Later passes turn one mistake into many different ones, so the first is the signature.
  void nameGuiltyPass(const CommandLine& command, Outcome& outcome) {
    const Outcome checked = step({"optimising"}, withFlag(command, "--validate-after-all"));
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
