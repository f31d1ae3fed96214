// What a device must be given for each kind of test, tried with shaders whose results are plain.
#include <fmt/core.h>

#include "corpus/amber_shaders.hpp"
#include "emit/amber.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {

namespace {

constexpr std::uint32_t kUnwritten = 99;

// Invocation i reads 3 * i as `given`. The body must leave `word` as it finds it, which is then
// written to the first of the invocation's two words of trace. Its output is `given + 1`.
Test testOf(const Features& features, std::uint32_t invocations, const std::string& globals,
            const std::string& body, SpirvVersion version = {}) {
  const ShaderStage stage = features.stage();
  const bool hasOutputs = features.has(Feature::StageOutputs);
  const bool discards = features.has(Feature::Kill);
  ShaderSource source{.stage = stage == ShaderStage::Compute  ? "comp"
                               : stage == ShaderStage::Vertex ? "vert"
                                                              : "frag",
                      .version = version};
  source.text = "#version 450\n" + globals + R"(
      layout(binding = 0) readonly buffer In { uint decisions[]; };
      layout(binding = 1) buffer Out { uint trace[]; };)";
  if (hasOutputs) source.text += "layout(location = 0) out uint result;";
  source.text += "void main() { uint i = ";
  source.text += stage == ShaderStage::Compute ? "gl_GlobalInvocationID.x;"
                 : stage == ShaderStage::Fragment
                     ? "uint(gl_FragCoord.x);"
                     : fmt::format(
                           "gl_VertexIndex; gl_PointSize = 1;"
                           "gl_Position = vec4((2 * i + 1) / {}.0 - 1, 0, 0, 1);",
                           std::max(invocations, 1U));
  source.text += "uint given = decisions[i], word = given;" + body + "trace[2 * i] = word;";
  if (discards) source.text += "if (i % 3 == 0) discard;";
  source.text += hasOutputs ? "result = given + 1; }" : "}";

  Test test{compile(source).module, features, invocations};
  test.stride = 2;
  test.filler = kUnwritten;
  for (std::uint32_t index = 0; index < std::max(invocations, 1U); ++index) {
    test.input.push_back(3 * index);
    test.expected.insert(test.expected.end(),
                         {invocations > 0 ? 3 * index : kUnwritten, kUnwritten});
  }
  for (std::uint32_t index = 0; index < test.stageOutputs(); ++index)
    test.expected.push_back(discards && index % 3 == 0 ? 0 : 3 * index + 1);
  return test;
}

Test imageTest(std::uint32_t invocations) {
  return testOf({Feature::Images}, invocations,
                "layout(binding = 2, r32ui) uniform uimage2D image;",
                fmt::format("if (imageSize(image) != ivec2({}, {})) word = 1;"
                            "for (int row = 0; row < {}; ++row) {{"
                            "  word += imageAtomicAdd(image, ivec2(i, row), 5);"
                            "  word += imageLoad(image, ivec2(i, row)).x - 5; }}",
                            invocations, kImageRows, kImageRows));
}

Test subgroupTest(Features features) {
  features.set(Feature::SubgroupOperations);
  return testOf(features, 64,
                "#extension GL_KHR_shader_subgroup_vote : require\n"
                "#extension GL_KHR_shader_subgroup_ballot : require\n"
                "#extension GL_KHR_shader_subgroup_arithmetic : require\n",
                "if (subgroupAny(given == 1)) word = 1;"
                "word += subgroupBallot(false).x + subgroupAnd(0u);",
                {3});
}

// GLSL has no way to ask for these.
Test withLine(Test test, std::string_view before, std::string_view line) {
  std::string text = disassemble(test.module);
  test.module = assemble(text.insert(text.find(before), line), versionOf(test.module));
  return test;
}

// Its sets and bindings have gaps, and its uniform buffer comes back too.
Test ownBuffersTest(const Features& features) {
  const bool draws = features.has(Feature::StageOutputs);
  ShaderSource source{.stage = draws ? "frag" : "comp"};
  source.text = fmt::format(R"(#version 450
      layout(binding = 5) uniform Given {{ uint factor; }};
      layout(set = 2, binding = 0) buffer Both {{ uint words[]; }};
      layout(set = 2, binding = 7) buffer Last {{ uint sum; }};
      {} void main() {{ words[1] = words[0] * factor; sum = 9; {} }})",
                            draws ? "layout(location = 0) out uint result;" : "",
                            draws ? "result = 11;" : "");
  Test test{.module = compile(source).module,
            .features = features,
            .invocations = 1,
            .expected = {3, 5, 15, 7, 9},
            .isFreeForm = true,
            .ownBuffers = {{0, 5, true, {3}}, {2, 0, false, {5, 6, 7}}, {2, 7, false, {8}}}};
  if (draws) test.expected.push_back(11);
  return test;
}

// In an order that makes each find what an earlier one left behind.
const std::vector<Test>& testsOfEachKind() {
  using enum Feature;
  const auto plain = [](const Features& features, std::uint32_t invocations) {
    return testOf(features, invocations, "", "");
  };
  const auto sized = [](Feature feature, int bits) {
    return testOf({feature}, 64, "#extension GL_EXT_shader_explicit_arithmetic_types : require\n",
                  fmt::format("word = uint(uint{}_t(given) * uint{}_t(2)) / 2;", bits, bits));
  };
  static const std::vector<Test> kTests{
      plain({Vertex}, 67),
      plain({Vertex, StageOutputs}, 1201),
      plain({Fragment, StageOutputs, Kill}, 67),
      plain({Vertex, StageOutputs}, 1),
      plain({Vertex, StageOutputs}, 0),
      plain({Fragment, StageOutputs}, 0),
      plain({Fragment}, 64),
      ownBuffersTest({}),
      ownBuffersTest({Fragment, StageOutputs}),
      imageTest(1201),
      imageTest(64),
      plain({}, 64),
      imageTest(64),
      imageTest(0),
      sized(Int16, 16),
      sized(Int64, 64),
      subgroupTest({}),
      subgroupTest({Fragment}),
      withLine(testOf({PointerPhis}, 64, "", "", {3}), "OpCapability",
               "OpCapability VariablePointersStorageBuffer\n"),
      withLine(plain({DebugInfo}, 64), "%1 = OpExtInstImport",
               "OpExtension \"SPV_KHR_non_semantic_info\"\n")};
  return kTests;
}

}  // namespace

TEST_CASE("Each stage and resource gives its result, and is clean under the validation layers",
          "[runner]") {
  const ScratchFolder folder;
  WorkerSetup layered = workerSetup();
  layered.program = script(folder, "layered",
                           "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_LAYER_ENABLES="
                           "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT exec " +
                               layered.program.string() + " \"$@\"");
  Worker worker(lavapipeTarget(), layered);
  const Features lacks = worker.description().capabilities.lacks;
  for (const Test& test : testsOfEachKind()) {
    REQUIRE(test.features.without(lacks) == test.features);
    const Outcome outcome = worker.run({test}, Seconds(60));
    INFO(disassemble(test.module) << worker.chatter() << outcome.message);
    CHECK_FALSE(contains(worker.chatter(), "Validation"));
    if (test.invocations == 0) {
      CHECK(outcome.status == Outcome::Status::OnlyCompiled);
    } else {
      CHECK(outcome.words == test.expected);
    }
  }
}

TEST_CASE("A test wider than every device's images is skipped", "[runner]") {
  Worker worker(lavapipeTarget(), workerSetup());
  CHECK(worker.run({imageTest(4097)}, Seconds(60)).message == "image size");
}

TEST_CASE("A script of any stage holds one shader to import, the test's own", "[runner]") {
  for (const Test& test : testsOfEachKind()) {
    const std::vector<AmberShader> shaders = amberShaders(toAmber(test, "", {}), "test.amber");
    REQUIRE(shaders.size() == 1);
    CHECK(shaders[0].source.text == disassemble(test.module));
  }
}

TEST_CASE("Amber passes each stage and resource, and checks the last word",
          "[runner][CFGSMITH_AMBER]") {
  const ScratchFolder folder;
  const auto printedFor = [&](const Test& test) {
    writeFile(folder / "test.amber", toAmber(test));
    const CommandResult result =
        shell(folder, fmt::format("VK_ICD_FILENAMES={} {} -v 1.2 test.amber",
                                  lavapipeTarget().substr(sizeof "vulkan"),
                                  optionalSetting("CFGSMITH_AMBER").value()));
    return result.out + result.err;
  };
  for (Test test : testsOfEachKind()) {
    if (test.features.meets(kBeyondAmber)) continue;
    const std::string printed = printedFor(test);
    // Lavapipe 22 takes such modules, but does not name the extension.
    if (test.features.has(Feature::DebugInfo) && contains(printed, "Unable to find Vulkan device"))
      continue;
    INFO(printed << toAmber(test).substr(0, 2000));
    CHECK((contains(printed, "1 pass, 0 fail") && !contains(printed, "Validation Error")));
    ++test.expected.back();
    CHECK(contains(printedFor(test), "Verifier failed"));
  }
}

}  // namespace cfgsmith::test
