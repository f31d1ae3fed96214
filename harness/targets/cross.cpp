#include "harness/targets/routed_tool.hpp"
#include "support/error.hpp"

namespace cfgsmith {
namespace {

using enum Outcome::Status;

// The first route is to GLSL and back through glslang. It also writes HLSL and MSL for the tool's
// own failures, which count even where the HLSL cannot be compiled.
class Cross : public RoutedTool {
 public:
  explicit Cross(const TargetOptions& options) : RoutedTool(options, "spirv-cross") {
    if (!findProgram(kGlslang))
      throw InputError("it needs {} (Debian: apt install glslang-tools)", kGlslang);
    keepLoaded(program());
    keepLoaded(kGlslang);
  }

 private:
  // HLSL and MSL lack much that SPIR-V has, so a refusal counts only if it admits to being a bug.
  static bool isOwnFailure(const Outcome& outcome) {
    return outcome.status == Rejected ? outcome.message.find("SPIRV-Cross bug") != std::string::npos
                                      : outcome.status != Done;
  }

  [[nodiscard]] Description describe() const override {
    // GLSL has no 64-bit switch, and no pointers.
    return {
        TargetRole::Transformer,
        version("--revision"),
        {.lacks = {Feature::WideLiterals, Feature::PointerPhis}, .packBlocks = kUsualPackBlocks}};
  }

  Outcome runFirstRoute(const Test& test) override {
    const std::string input = fileWith("in.spv", asBytes(test.module));
    const std::string glsl = freshFile(glslFileName("out", test.stage()));
    Outcome outcome = step({"translating to GLSL"}, toGlslLine({program(), input, glsl}));
    if (outcome.status != Done) return unlessDeclined(outcome);
    outcome = step({"translating to HLSL"}, toHlslLine({program(), input, freshFile("out.hlsl")}));
    if (isOwnFailure(outcome)) return outcome;
    outcome = step({"translating to MSL"}, toMslLine({program(), input, freshFile("out.metal")}));
    if (isOwnFailure(outcome)) return outcome;

    const std::string output = freshFile("out.spv");
    outcome =
        step({"compiling the GLSL with glslang"}, glslangLine({kGlslang, glsl, output}, test));
    if (lacksReconvergence(outcome)) return {Skipped, "ballots"};
    if (outcome.status == Rejected) outcome.status = BadOutput;
    return outcome.status == Done ? collectModule(test, output) : outcome;
  }
};

}  // namespace

std::unique_ptr<Target> makeCross(const TargetOptions& options) {
  return std::make_unique<Cross>(options);
}

}  // namespace cfgsmith
