// WebGPU's compilers, which rebuild source-level control flow from a module and write another.
#include <re2/re2.h>

#include <algorithm>

#include "harness/targets/routed_tool.hpp"
#include "model/traits.hpp"
#include "spirv/graphs.hpp"

namespace cfgsmith {
namespace {

using enum Outcome::Status;

const Features kBeyondWgsl{Feature::WideLiterals, Feature::Ballots,     Feature::HelperInvocations,
                           Feature::Int16,        Feature::PointerPhis, Feature::DebugInfo};

bool hasFallThrough(const Words& module) {
  static const TraitSet kFallThrough = traitsNamed({"fall-through"});
  return std::ranges::any_of(graphsOf(module), [](const FunctionGraph& function) {
    return (traitsOf(function.graph) & kFallThrough).any();
  });
}

class Naga : public RoutedTool {
 public:
  explicit Naga(const TargetOptions& options) : RoutedTool(options, "naga") {
    applySettings(nagaSettings());
    // A step that starts a program afresh ends the loaded glslang, which saves most of a test's
    // time.
    if (takesArgumentsOnceForked()) keepLoaded(program());
    keepLoaded(kSed);
    keepLoaded(kGlslang);
  }

 private:
  // A program from an older Rust compiler keeps those that it was loaded with.
  [[nodiscard]] bool takesArgumentsOnceForked() const {
    const std::optional<ProcessEnd> end = ForkServer(program()).run({program(), "--help"});
    return end && end->output.contains("Usage");
  }

  [[nodiscard]] Description describe() const override {
    return {TargetRole::Transformer, version(), {kBeyondWgsl}};
  }

  Outcome runFirstRoute(const Test& test) override {
    const std::string output = freshFile("out.spv");
    Outcome outcome =
        step({"translating"},
             nagaLine({program(), fileWith("in.spv", asBytes(test.module)), output}, test));
    if (outcome.message.contains("Unrecognized argument: --spirv-version"))
      return {Skipped, "subgroup-operations"};
    // WGSL has scans only for sums and products.
    if (outcome.message.contains("Subgroup operation is invalid") &&
        outcome.signature == "Unknown operation")
      return {Skipped, "beyond WGSL"};
    return translation(test, std::move(outcome), output);
  }
};

class Tint : public Tool {
 public:
  explicit Tint(const TargetOptions& options) : Tool(options, "tint") {}

 private:
  static constexpr SpirvVersion kNewestRead{3};

  // It has no flag for its version.
  [[nodiscard]] Description describe() const override {
    return {
        TargetRole::Transformer,
        "version unknown",
        {kBeyondWgsl | Features{Feature::Demote, Feature::Int64, Feature::Vertex}, kNewestRead}};
  }

  Outcome run(const Job& job) override {
    const Test& test = job.test;
    // It turns these into `discard; return`, after which the caller goes on.
    if (test.features.has(Feature::Calls) &&
        (test.features.has(Feature::Kill) || test.features.has(Feature::Terminate)))
      return {Skipped, "beyond WGSL"};
    // It means to refuse these, but overlooks one from the default.
    if (hasFallThrough(test.module)) return {Skipped, "beyond WGSL"};
    const std::string output = freshFile("out.spv");
    Outcome outcome = step({"translating"},
                           tintLine({program(), fileWith("in.spv", asBytes(test.module)), output}));
    // It goes by way of WGSL, which forbids these. Some releases say so as they trap.
    static const RE2 kWgslRules(
        "loop does not exit|loop detected with no exits|cannot be represented as|"
        "(?i:fallthrough not (supported|permitted))|nesting depth / chaining length exceeds|"
        "must only be called from (subgroup )?uniform control flow|"
        "shift left operation results in sign change|"
        "require a Reduce group operation|group operand Reduce required",
        RE2::Latin1);
    if (outcome.status != Done && RE2::PartialMatch(outcome.message, kWgslRules))
      return {Skipped, "beyond WGSL"};
    // Its validator names whichever instruction happens to show the reader's mistake.
    static const RE2 kInstruction(R"(:#:# error: [\w.]+: )", RE2::Latin1);
    static const RE2 kBystander(R"(('\w+' )?(block \$B\d+ )?expects)", RE2::Latin1);
    static const RE2 kPlural("# values?", RE2::Latin1);
    RE2::GlobalReplace(&outcome.signature, kInstruction, "");
    RE2::GlobalReplace(&outcome.signature, kBystander, "expects");
    RE2::GlobalReplace(&outcome.signature, kPlural, "# values");
    return translation(test, std::move(outcome), output);
  }
};

}  // namespace

std::unique_ptr<Target> makeNaga(const TargetOptions& options) {
  return std::make_unique<Naga>(options);
}

std::unique_ptr<Target> makeTint(const TargetOptions& options) {
  return std::make_unique<Tint>(options);
}

}  // namespace cfgsmith
