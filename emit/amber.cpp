#include "emit/amber.hpp"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "support/error.hpp"
#include "support/text_builder.hpp"

namespace cfgsmith {
namespace {

constexpr std::size_t kLettersPerNumber = 6;  // Usually no more.

struct Requirement {
  Features ofAny;
  std::string_view name;
};

std::vector<std::string_view> namesFor(const Test& test, std::initializer_list<Requirement> all) {
  std::vector<std::string_view> names;
  for (const auto& [ofAny, name] : all) {
    if (test.features.without(ofAny) != test.features) names.push_back(name);
  }
  return names;
}

// No buffer or image may be empty.
std::uint32_t columnsOf(const Test& test) { return std::max(test.invocations, 1U); }

// A line for each row of a buffer, which lead(offset, text) starts.
template <class Lead>
void appendRows(std::span<const std::uint32_t> words, std::size_t stride, std::string& out,
                Lead lead) {
  TextBuilder text(kLettersPerNumber * words.size());
  for (std::size_t start = 0; start < words.size(); start += stride) {
    lead(start, text);
    for (const std::uint32_t word : words.subspan(start, std::min(stride, words.size() - start)))
      text << ' ' << word;
    text << '\n';
  }
  out += std::move(text).take();
}

void appendHeader(const Test& test, std::string_view note, std::string& out) {
  const auto to = std::back_inserter(out);
  out += "#!amber\n";
  for (const auto line :
       absl::StrSplit(std::string(note), absl::ByAnyChar("\r\n"), absl::SkipEmpty())) {
    fmt::format_to(to, "# {}\n", std::string(line));
  }
  if (test.invocations == 0) {
    out += "# No path through this graph terminates, so the shader is only compiled.\n";
  } else {
    fmt::format_to(
        to,
        "# Each invocation owns {} words of both buffers. A block writes its number to `trace`, "
        "and\n"
        "# branches on the word at the same place in `decisions`. Unwritten words stay {}.\n",
        test.stride, test.filler);
  }
  const bool hasVariables = test.features.has(Feature::SparseVariables);
  if (hasVariables || test.features.has(Feature::Values))
    fmt::format_to(to, "# The bits from {} up hold a running value.\n", kCodeBits);
  if (hasVariables) out += "# The words after the rows hold each invocation's final variables.\n";
  if (test.invocations > 0 && !test.alwaysEnds)
    out += "# If it is miscompiled it might never end, so take care on hardware.\n";
  // Amber asks about subgroups in a way that only Vulkan 1.2 allows, if the device has that.
  const unsigned minor = std::max(vulkanMinorFor(versionOf(test.module)),
                                  test.features.has(Feature::SubgroupOperations) ? 2U : 0U);
  if (minor > 0) fmt::format_to(to, "# Run with: amber -v 1.{}\n", minor);
  for (const std::string_view feature : amberFeatures(test))
    fmt::format_to(to, "DEVICE_FEATURE {}\n", feature);
  for (const std::string_view extension : amberExtensions(test))
    fmt::format_to(to, "DEVICE_EXTENSION {}\n", extension);
}

void appendShaders(const Test& test, std::string& out) {
  const auto add = [&](std::string_view stageAndName, std::string_view assembly) {
    fmt::format_to(std::back_inserter(out), "SHADER {} SPIRV-ASM TARGET_ENV spv1.{}\n",
                   stageAndName, versionOf(test.module).minor);
    out.append(assembly).append("END\n\n");
  };
  out += '\n';
  const std::string assembly = disassemble(test.module);
  switch (test.stage()) {
    case ShaderStage::Compute: return add("compute shader", assembly);
    case ShaderStage::Fragment:
      out += "SHADER vertex corners PASSTHROUGH\n";
      return add("fragment shader", assembly);
    case ShaderStage::Vertex:
      add("vertex shader", assembly);
      if (test.features.has(Feature::StageOutputs)) add("fragment forward", kForwardingShader);
  }
}

void appendBuffers(const Test& test, std::string& out) {
  const auto to = std::back_inserter(out);
  out += "BUFFER decisions DATA_TYPE uint32 DATA\n";
  appendRows(test.input, test.stride, out, [](std::size_t, TextBuilder&) {});
  fmt::format_to(to, "END\nBUFFER trace DATA_TYPE uint32 SIZE {} FILL {}\n", test.traceWords(),
                 test.filler);
  if (test.features.has(Feature::Images)) {
    fmt::format_to(to, "IMAGE image FORMAT R32_UINT DIM_2D WIDTH {} HEIGHT {} FILL 0\n",
                   columnsOf(test), kImageRows);
  }
  if (test.features.has(Feature::StageOutputs)) {
    fmt::format_to(to, "IMAGE outputs FORMAT R32_UINT DIM_2D WIDTH {} HEIGHT 1 FILL 0\n",
                   columnsOf(test));
  }
  if (test.stage() == ShaderStage::Vertex) {
    out += "# The shader reads no vertex data, but Amber draws only with some.\n";
    fmt::format_to(to, "BUFFER points DATA_TYPE float SIZE {} FILL 0\n", columnsOf(test));
  }
  out += '\n';
}

void appendPipeline(const Test& test, std::string& out) {
  const auto to = std::back_inserter(out);
  const ShaderStage stage = test.stage();
  const bool hasOutputs = test.features.has(Feature::StageOutputs);
  fmt::format_to(to, "PIPELINE {} pipeline\n",
                 stage == ShaderStage::Compute ? "compute" : "graphics");
  if (stage == ShaderStage::Fragment) out += "  ATTACH corners\n";
  out += "  ATTACH shader";
  for (std::size_t id = 0; id < test.specialization.size(); ++id) {
    fmt::format_to(to, " SPECIALIZE {} AS uint32 {}", id, test.specialization[id]);
  }
  out += '\n';
  if (stage == ShaderStage::Vertex) {
    if (hasOutputs) out += "  ATTACH forward\n";
    out += "  VERTEX_DATA points LOCATION 0\n";
  }
  if (stage != ShaderStage::Compute)
    fmt::format_to(to, "  FRAMEBUFFER_SIZE {} 1\n", columnsOf(test));
  if (hasOutputs) out += "  BIND BUFFER outputs AS color LOCATION 0\n";
  out +=
      "  BIND BUFFER decisions AS storage DESCRIPTOR_SET 0 BINDING 0\n"
      "  BIND BUFFER trace AS storage DESCRIPTOR_SET 0 BINDING 1\n";
  if (test.features.has(Feature::Images))
    out += "  BIND BUFFER image AS storage_image DESCRIPTOR_SET 0 BINDING 2\n";
  out += "END\n\n";
}

// Amber compiles a pipeline only when it is run, even if on nothing.
std::string workOf(const Test& test) {
  if (test.stage() == ShaderStage::Compute) return fmt::format("{} 1 1", test.workgroups());
  if (test.stage() == ShaderStage::Fragment)
    return fmt::format("DRAW_RECT POS 0 0 SIZE {} 1", test.invocations);
  // It refuses a COUNT of 0, but draws what is left after the only point.
  if (test.invocations == 0) return "DRAW_ARRAY AS POINT_LIST START_IDX 1";
  return fmt::format("DRAW_ARRAY AS POINT_LIST START_IDX 0 COUNT {}", test.invocations);
}

void appendExpectations(const Test& test, std::string& out) {
  constexpr std::size_t kOutputsPerLine = 8;
  const auto expect = [&](std::string_view buffer, auto words, std::size_t perLine) {
    appendRows(words, perLine, out, [&](std::size_t start, TextBuilder& text) {
      text << "EXPECT " << buffer << " IDX " << 4 * start << " EQ";
    });
  };
  expect("trace", std::span(test.expected).first(test.traceWords()), test.stride);
  expect("outputs", std::span(test.expected).last(test.stageOutputs()), kOutputsPerLine);
}

}  // namespace

const std::string_view kForwardingShader = R"(OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %passed %colour
OpExecutionMode %main OriginUpperLeft
OpDecorate %passed Flat
OpDecorate %passed Location 0
OpDecorate %colour Location 0
%void = OpTypeVoid
%signature = OpTypeFunction %void
%uint = OpTypeInt 32 0
%input = OpTypePointer Input %uint
%output = OpTypePointer Output %uint
%passed = OpVariable %input Input
%colour = OpVariable %output Output
%main = OpFunction %void None %signature
%entry = OpLabel
%word = OpLoad %uint %passed
OpStore %colour %word
OpReturn
OpFunctionEnd
)";

std::vector<std::string_view> amberFeatures(const Test& test) {
  using enum Feature;
  const std::string_view subgroupStage = test.stage() == ShaderStage::Fragment
                                             ? "SubgroupSupportedStages.fragment"
                                             : "SubgroupSupportedStages.compute";
  return namesFor(test, {{{Vertex}, "vertexPipelineStoresAndAtomics"},
                         {{Fragment}, "fragmentStoresAndAtomics"},
                         {{Int16}, "shaderInt16"},
                         {{Int64, WideLiterals}, "shaderInt64"},
                         {{PointerPhis}, "VariablePointerFeatures.variablePointersStorageBuffer"},
                         {{SubgroupOperations}, "SubgroupSupportedOperations.basic"},
                         {{SubgroupOperations}, "SubgroupSupportedOperations.vote"},
                         {{SubgroupOperations}, "SubgroupSupportedOperations.ballot"},
                         {{SubgroupOperations}, "SubgroupSupportedOperations.arithmetic"},
                         {{SubgroupOperations}, subgroupStage}});
}

std::vector<std::string_view> amberExtensions(const Test& test) {
  using enum Feature;
  return namesFor(test, {{{Terminate}, "VK_KHR_shader_terminate_invocation"},
                         {{Demote}, "VK_EXT_shader_demote_to_helper_invocation"},
                         {{DebugInfo}, "VK_KHR_shader_non_semantic_info"}});
}

std::string toAmber(const Test& test, std::string_view note, const Features& beyond) {
  if (const Features unmet = test.features.bits() & beyond.bits(); unmet != Features()) {
    throw InputError("AmberScript cannot enable what these features need: {}",
                     fmt::join(unmet.names(), ", "));
  }
  std::string out;
  out.reserve(kLettersPerNumber *
              (2 * test.module.size() + test.input.size() + test.expected.size()));
  appendHeader(test, note, out);
  appendShaders(test, out);
  appendBuffers(test, out);
  appendPipeline(test, out);
  if (test.features.has(Feature::StageOutputs)) out += "CLEAR pipeline\n";
  out += "RUN pipeline " + workOf(test) + "\n\n";
  appendExpectations(test, out);
  return out;
}

}  // namespace cfgsmith
