#include <dlfcn.h>
#include <spirv-tools/libspirv.h>

#include "harness/targets/signature.hpp"
#include "harness/targets/tool.hpp"
#include "support/error.hpp"

namespace cfgsmith {
namespace {

class LinkedValidator : public Target {
  [[nodiscard]] Description describe() const override {
    return {TargetRole::Validator, spirvToolsVersion() + ", linked"};
  }

  Outcome run(const Job& job) override {
    const auto error = validationError(job.test.module);
    return error ? Outcome{Outcome::Status::Rejected, *error} : Outcome();
  }
};

// Another release's shared library, which is many times faster than starting its program.
class LoadedValidator : public Target {
 public:
  // In a namespace of its own, it gets the C++ runtime that it was built for.
  explicit LoadedValidator(const std::string& path)
      : library_(dlmopen(LM_ID_NEWLM, path.c_str(), RTLD_NOW)) {
    if (library_ == nullptr) throw InputError("{}", dlerror());
    version_ = find<decltype(spvSoftwareVersionString)>("spvSoftwareVersionString")();
    validate_ = find<decltype(spvValidateWithOptions)>("spvValidateWithOptions");
    release_ = find<decltype(spvDiagnosticDestroy)>("spvDiagnosticDestroy");
    options_ = find<decltype(spvValidatorOptionsCreate)>("spvValidatorOptionsCreate")();
    find<decltype(spvValidatorOptionsSetFriendlyNames)>("spvValidatorOptionsSetFriendlyNames")(
        options_, false);
    for (unsigned minor = 0; minor < contexts_.size(); ++minor) {
      spv_target_env environment{};
      find<decltype(spvParseTargetEnv)>("spvParseTargetEnv")(targetEnvironment({minor}).c_str(),
                                                             &environment);
      contexts_[minor] = find<decltype(spvContextCreate)>("spvContextCreate")(environment);
    }
  }

 private:
  template <class Function>
  Function* find(const char* name) const {
    void* const address = dlsym(library_, name);
    if (address == nullptr)
      throw InputError("it lacks {}, so it is not a recent libSPIRV-Tools-shared.so", name);
    return reinterpret_cast<Function*>(address);
  }

  [[nodiscard]] Description describe() const override {
    return {TargetRole::Validator, "SPIRV-Tools " + version_};
  }

  Outcome run(const Job& job) override {
    const Words& module = job.test.module;
    spv_const_binary_t binary{module.data(), module.size()};
    spv_diagnostic diagnostic = nullptr;
    Outcome outcome;
    if (validate_(contexts_[versionOf(module).minor], options_, &binary, &diagnostic) !=
        SPV_SUCCESS)
      outcome = {Outcome::Status::Rejected, diagnostic == nullptr ? "" : diagnostic->error};
    release_(diagnostic);
    return outcome;
  }

  // These last as long as the worker.
  void* library_;
  std::string version_;
  decltype(&spvValidateWithOptions) validate_;
  decltype(&spvDiagnosticDestroy) release_;
  spv_validator_options options_;
  std::array<spv_context, kNewestSpirv.minor + 1> contexts_{};
};

class ExternalValidator : public Tool {
 public:
  explicit ExternalValidator(const TargetOptions& options) : Tool(options, "spirv-val") {
    keepLoaded(program());
  }

 private:
  [[nodiscard]] Description describe() const override { return {TargetRole::Validator, version()}; }

  Outcome run(const Job& job) override {
    const Words& module = job.test.module;
    const Outcome outcome =
        step({"validating"},
             validatorLine({program(), fileWith("in.spv", asBytes(module))}, versionOf(module)));
    // It rejects with status 1, so any other is no verdict.
    if (outcome.status == Outcome::Status::Rejected && lastExitCode != 1) {
      Outcome death = crashOutcome(0, outcome.message);
      death.stage = outcome.stage;
      return death;
    }
    const bool tooOld = outcome.message.find("Unrecognized target env") != std::string::npos;
    return tooOld ? Outcome{Outcome::Status::Skipped, "SPIR-V version"} : outcome;
  }
};

}  // namespace

std::unique_ptr<Target> makeValidator(const TargetOptions& options) {
  if (options.argument.empty()) return std::make_unique<LinkedValidator>();
  if (isSharedLibrary(options.argument)) return std::make_unique<LoadedValidator>(options.argument);
  return std::make_unique<ExternalValidator>(options);
}

}  // namespace cfgsmith
