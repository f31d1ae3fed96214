#include "emit/amber.hpp"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <set>

#include "emit/amber_buffers.hpp"
#include "support/error.hpp"

namespace cfgsmith {
namespace {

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

void explainTrace(const Test& test, std::string& out) {
  const auto to = std::back_inserter(out);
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
}

void appendHeader(const Test& test, std::string_view note, bool isForAmber, std::string& out) {
  const auto to = std::back_inserter(out);
  out += "#!amber\n";
  for (const auto line :
       absl::StrSplit(std::string(note), absl::ByAnyChar("\r\n"), absl::SkipEmpty())) {
    fmt::format_to(to, "# {}\n", std::string(line));
  }
  if (!test.isFreeForm) {
    explainTrace(test, out);
  } else if (test.invocations == 0) {
    out += "# The shader is only compiled.\n";
  }
  if (test.invocations > 0 && !test.alwaysEnds)
    out += "# If it is miscompiled it might never end, so take care on hardware.\n";
  std::vector<std::string> options = amberOptions(test);
  if (!isForAmber) std::erase(options, "-d");
  if (!options.empty()) fmt::format_to(to, "# Run with: amber {}\n", fmt::join(options, " "));
  if (std::ranges::contains(options, "-d"))
    out += "# Amber enables the extension but not its feature, so -d turns the layers off.\n";
  for (const std::string_view feature : amberFeatures(test))
    fmt::format_to(to, "DEVICE_FEATURE {}\n", feature);
  for (const std::string_view extension : amberExtensions(test))
    fmt::format_to(to, "DEVICE_EXTENSION {}\n", extension);
}

// Amber stops at the first END, even in a name or a string. In a string, `\N` is read as `N`.
std::string withoutEnds(std::string assembly) {
  if (!assembly.contains("END")) return assembly;
  std::string result;
  bool isQuoted = false;
  for (std::size_t at = 0; at < assembly.size(); ++at) {
    result += assembly[at];
    if (assembly[at] == '"') isQuoted = !isQuoted;
    if (assembly[at] == '\\') result += assembly[++at];
    if (assembly.compare(at, 3, "END") == 0) result += isQuoted ? "\\" : "__";
  }
  return result;
}

void appendShaders(const Test& test, std::string& out) {
  const auto add = [&](std::string_view stageAndName, std::string_view assembly) {
    fmt::format_to(std::back_inserter(out), "SHADER {} SPIRV-ASM TARGET_ENV spv1.{}\n",
                   stageAndName, versionOf(test.module).minor);
    out.append(assembly).append("END\n\n");
  };
  out += '\n';
  const std::string assembly = withoutEnds(disassemble(test.module));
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

void appendBuffers(const Test& test, const AmberBuffers& buffers, std::string& out) {
  const auto to = std::back_inserter(out);
  buffers.declare(out);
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

void appendPasses(const std::vector<std::string>& passes, std::string& out) {
  if (passes.empty()) return;
  out += "  SHADER_OPTIMIZATION shader\n";
  std::set<std::string> seen;
  for (const std::string& step : passes) {
    for (const std::string& flag : std::vector<std::string>(absl::StrSplit(step, ' '))) {
      const bool isFirst = seen.insert(flag).second;
      out += isFirst ? "    " + flag + "\n" : "    # " + flag + " again, which Amber refuses\n";
    }
  }
  out += "  END\n";
}

void appendPipeline(const Test& test, const AmberBuffers& buffers,
                    const std::vector<std::string>& passes, std::string& out) {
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
  appendPasses(passes, out);
  if (stage == ShaderStage::Vertex) {
    if (hasOutputs) out += "  ATTACH forward\n";
    out += "  VERTEX_DATA points LOCATION 0\n";
  }
  if (stage != ShaderStage::Compute)
    fmt::format_to(to, "  FRAMEBUFFER_SIZE {} 1\n", columnsOf(test));
  if (hasOutputs) out += "  BIND BUFFER outputs AS color LOCATION 0\n";
  buffers.bind(out);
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

std::vector<std::string> amberOptions(const Test& test) {
  std::vector<std::string> options;
  if (test.features.meets(kOnlyWithoutLayers)) options.emplace_back("-d");
  // Amber asks about subgroups in a way that only Vulkan 1.2 allows, if the device has that.
  const unsigned minor = std::max(vulkanMinorFor(versionOf(test.module)),
                                  test.features.has(Feature::SubgroupOperations) ? 2U : 0U);
  if (minor > 0) options.insert(options.end(), {"-v", fmt::format("1.{}", minor)});
  return options;
}

std::string toAmber(const Test& test, std::string_view note, const Features& beyond,
                    const std::vector<std::string>& passes) {
  if (const Features unmet = test.features.bits() & beyond.bits(); unmet != Features()) {
    throw InputError("AmberScript cannot enable what these features need: {}",
                     fmt::join(unmet.names(), ", "));
  }
  std::string out;
  out.reserve(kLettersPerNumber *
              (2 * test.module.size() + test.input.size() + test.expected.size()));
  const AmberBuffers buffers(test);
  appendHeader(test, note, beyond != kBeyondCts, out);
  appendShaders(test, out);
  appendBuffers(test, buffers, out);
  appendPipeline(test, buffers, passes, out);
  if (test.features.has(Feature::StageOutputs)) out += "CLEAR pipeline\n";
  out += "RUN pipeline " + workOf(test) + "\n\n";
  buffers.expect(out);
  return out;
}

}  // namespace cfgsmith
