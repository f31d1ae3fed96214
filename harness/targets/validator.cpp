#include "harness/targets/tool.hpp"

namespace cfgsmith {
namespace {

class LinkedValidator : public Target {
  [[nodiscard]] Description describe() const override {
    return {TargetRole::Validator, spirvToolsVersion() + ", linked"};
  }

  Outcome run(const Job& job) override {
    const auto error = validationError(job.test.module);
    return error ? Outcome{Outcome::Status::Rejected, error->message} : Outcome();
  }
};

class ExternalValidator : public Tool {
 public:
  explicit ExternalValidator(const TargetOptions& options) : Tool(options, "spirv-val") {}

 private:
  [[nodiscard]] Description describe() const override { return {TargetRole::Validator, version()}; }

  Outcome run(const Job& job) override {
    const Words& module = job.test.module;
    const Outcome outcome =
        step("validating", {program(), "--target-env", targetEnvironment(versionOf(module)),
                            fileWith("in.spv", asBytes(module))});
    const bool tooOld = outcome.message.find("Unrecognized target env") != std::string::npos;
    return tooOld ? Outcome{Outcome::Status::Skipped, "SPIR-V version"} : outcome;
  }
};

}  // namespace

std::unique_ptr<Target> makeValidator(const TargetOptions& options) {
  if (options.argument.empty()) return std::make_unique<LinkedValidator>();
  return std::make_unique<ExternalValidator>(options);
}

}  // namespace cfgsmith
