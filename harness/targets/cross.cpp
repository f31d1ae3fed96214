#include "harness/targets/tool.hpp"
#include "support/error.hpp"

namespace cfgsmith {
namespace {

using enum Outcome::Status;

// To GLSL and back through glslang; to HLSL and MSL only for its own failures.
class Cross : public Tool {
 public:
  explicit Cross(const TargetOptions& options) : Tool(options, "spirv-cross") {
    if (!findProgram(kGlslang))
      throw InputError("it needs {} (Debian: apt install glslang-tools)", kGlslang);
    keepLoaded(program());
    keepLoaded(kGlslang);
  }

 private:
  static constexpr const char* kGlslang = "glslangValidator";

  // glslang goes by the ending.
  static const char* glslFileFor(ShaderStage stage) {
    if (stage == ShaderStage::Compute) return "out.comp";
    return stage == ShaderStage::Vertex ? "out.vert" : "out.frag";
  }

  // Subgroups need a later Vulkan than the first, which the module's own version is sure to give.
  static std::string environmentFor(const Test& test) {
    const bool hasSubgroups =
        test.features.has(Feature::Ballots) || test.features.has(Feature::SubgroupOperations);
    return targetEnvironment(hasSubgroups ? versionOf(test.module) : SpirvVersion());
  }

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

  Outcome run(const Job& job) override {
    const Test& test = job.test;
    const std::string input = fileWith("in.spv", asBytes(test.module));
    const std::string glsl = freshFile(glslFileFor(test.stage()));
    Outcome outcome =
        step({"translating to GLSL"}, {program(), input, "--vulkan-semantics", "--output", glsl});
    if (outcome.status != Done) return unlessDeclined(outcome);
    outcome = step({"translating to HLSL"}, {program(), input, "--hlsl", "--shader-model", "60",
                                             "--output", freshFile("out.hlsl")});
    if (isOwnFailure(outcome)) return outcome;
    outcome = step({"translating to MSL"}, {program(), input, "--msl", "--msl-version", "20300",
                                            "--output", freshFile("out.metal")});
    if (isOwnFailure(outcome)) return outcome;

    const std::string output = freshFile("out.spv");
    outcome =
        step({"compiling the GLSL with glslang"},
             {kGlslang, "-V", "--target-env", environmentFor(test), "--quiet", glsl, "-o", output});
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
