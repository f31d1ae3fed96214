#include "emit/amber.hpp"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "support/error.hpp"

namespace cfgsmith {
namespace {

void appendNumbers(std::span<const std::uint32_t> words, std::string& out) {
  for (const std::uint32_t word : words) {
    const fmt::format_int digits(word);
    out.append(1, ' ').append(digits.data(), digits.size());
  }
  out += '\n';
}

// Calls write(offset, words) for each row of a buffer.
template <class Write>
void forEachRow(const Words& words, std::size_t stride, Write write) {
  for (std::size_t start = 0; start < words.size(); start += stride) {
    write(start, std::span(words).subspan(start, std::min(stride, words.size() - start)));
  }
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
  if (test.features.has(Feature::Values)) {
    fmt::format_to(to, "# The bits from {} up hold a running value.\n", kCodeBits);
  }
  if (const unsigned minor = vulkanMinorFor(versionOf(test.module)); minor > 0) {
    fmt::format_to(to, "# Run with: amber -v 1.{}\n", minor);
  }
  for (const std::string_view feature : amberFeatures(test))
    fmt::format_to(to, "DEVICE_FEATURE {}\n", feature);
  for (const std::string_view extension : amberExtensions(test))
    fmt::format_to(to, "DEVICE_EXTENSION {}\n", extension);
}

void appendPipeline(const Test& test, std::string& out) {
  const auto to = std::back_inserter(out);
  const bool fragment = test.features.has(Feature::Fragment);
  out +=
      fragment ? "PIPELINE graphics pipeline\n  ATTACH corners\n" : "PIPELINE compute pipeline\n";
  out += "  ATTACH shader";
  for (std::size_t id = 0; id < test.specialization.size(); ++id) {
    fmt::format_to(to, " SPECIALIZE {} AS uint32 {}", id, test.specialization[id]);
  }
  if (fragment) fmt::format_to(to, "\n  FRAMEBUFFER_SIZE {} 1", std::max(test.invocations, 1U));
  out +=
      "\n  BIND BUFFER decisions AS storage DESCRIPTOR_SET 0 BINDING 0\n"
      "  BIND BUFFER trace AS storage DESCRIPTOR_SET 0 BINDING 1\nEND\n\n";
  // Amber compiles a pipeline only when it is run, even if on nothing.
  if (fragment) {
    fmt::format_to(to, "RUN pipeline DRAW_RECT POS 0 0 SIZE {} 1\n\n", test.invocations);
  } else {
    fmt::format_to(to, "RUN pipeline {} 1 1\n\n", test.workgroups());
  }
}

}  // namespace

std::vector<std::string_view> amberFeatures(const Test& test) {
  std::vector<std::string_view> names;
  if (test.features.has(Feature::Fragment)) names.emplace_back("fragmentStoresAndAtomics");
  if (test.features.has(Feature::WideLiterals)) names.emplace_back("shaderInt64");
  return names;
}

std::vector<std::string_view> amberExtensions(const Test& test) {
  std::vector<std::string_view> names;
  if (test.features.has(Feature::Terminate))
    names.emplace_back("VK_KHR_shader_terminate_invocation");
  if (test.features.has(Feature::Demote))
    names.emplace_back("VK_EXT_shader_demote_to_helper_invocation");
  return names;
}

std::string toAmber(const Test& test, std::string_view note, const Features& beyond) {
  if (test.features.without(beyond) != test.features) {
    throw InputError("AmberScript cannot enable what these features need: {}",
                     fmt::join(beyond.names(), ", "));
  }
  std::string out;
  const auto to = std::back_inserter(out);
  appendHeader(test, note, out);
  const bool fragment = test.features.has(Feature::Fragment);
  if (fragment) out += "\nSHADER vertex corners PASSTHROUGH";
  fmt::format_to(to, "\nSHADER {} shader SPIRV-ASM TARGET_ENV spv1.{}\n{}END\n\n",
                 fragment ? "fragment" : "compute", versionOf(test.module).minor,
                 disassemble(test.module));
  out += "BUFFER decisions DATA_TYPE uint32 DATA\n";
  forEachRow(test.input, test.stride, [&](std::size_t, auto row) { appendNumbers(row, out); });
  fmt::format_to(to, "END\nBUFFER trace DATA_TYPE uint32 SIZE {} FILL {}\n\n", test.expected.size(),
                 test.filler);
  appendPipeline(test, out);
  forEachRow(test.expected, test.stride, [&](std::size_t start, auto row) {
    fmt::format_to(to, "EXPECT trace IDX {} EQ", 4 * start);
    appendNumbers(row, out);
  });
  return out;
}

}  // namespace cfgsmith
