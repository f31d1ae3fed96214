#include "harness/targets/command_lines.hpp"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <cstdlib>

#include "emit/amber.hpp"
#include "support/text.hpp"

namespace cfgsmith {

std::vector<std::string> flagsOf(const std::vector<std::string>& steps) {
  std::vector<std::string> flags;
  for (const std::string& step : steps) {
    for (const auto flag : absl::StrSplit(step, ' ')) flags.emplace_back(flag);
  }
  return flags;
}

CommandLine withFlag(CommandLine line, std::string flag) {
  line.insert(line.begin() + 1, std::move(flag));
  return line;
}

CommandLine validatorLine(const ToolCall& call, SpirvVersion version) {
  return {call.program, "--target-env", targetEnvironment(version), call.input};
}

CommandLine optimiserLine(const ToolCall& call, const std::vector<std::string>& steps) {
  CommandLine line = flagsOf(steps);
  line.insert(line.begin(), call.program);
  line.insert(line.end(), {call.input, "-o", call.output});
  return line;
}

CommandLine nagaLine(const ToolCall& call, const Test& test) {
  CommandLine line{call.program, call.input, call.output};
  // It writes SPIR-V 1.0 unless told otherwise, whatever the instructions need.
  if (test.features.has(Feature::SubgroupOperations) && call.output.ends_with(".spv"))
    line.insert(line.end(), {"--spirv-version", "1.3"});
  return line;
}

// Without an entry point, some releases put its name into that of the output.
CommandLine tintLine(const ToolCall& call) {
  return {call.program, call.input,  "--format",      "spirv",
          "-o",         call.output, "--entry-point", "main"};
}

// The validation layers may be missing, and they are not under test.
CommandLine amberLine(const ToolCall& call, const Test& test) {
  CommandLine line = amberOptions(test);
  std::erase(line, "-d");
  line.insert(line.begin(), {call.program, "-d"});
  line.push_back(call.input);
  return line;
}

CommandLine toGlslLine(const ToolCall& call) {
  return {call.program, call.input, "--vulkan-semantics", "--output", call.output};
}

CommandLine toHlslLine(const ToolCall& call) {
  return {call.program, call.input, "--hlsl", "--shader-model", "60", "--output", call.output};
}

CommandLine toMslLine(const ToolCall& call) {
  return {call.program, call.input, "--msl", "--msl-version", "20300", "--output", call.output};
}

const char* glslangStage(ShaderStage stage) {
  return stage == ShaderStage::Compute ? "comp" : stage == ShaderStage::Vertex ? "vert" : "frag";
}

std::string glslFileName(std::string_view stem, ShaderStage stage) {
  return fmt::format("{}.{}", stem, glslangStage(stage));
}

// Subgroups need a later Vulkan than the first, which the module's own version is sure to give.
CommandLine glslangLine(const ToolCall& call, const Test& test, SpirvVersion newest) {
  const bool hasSubgroups =
      test.features.has(Feature::Ballots) || test.features.has(Feature::SubgroupOperations);
  const std::string environment =
      targetEnvironment(hasSubgroups ? std::min(versionOf(test.module), newest) : SpirvVersion());
  return {call.program, "-V",       "--target-env", environment,
          "--quiet",    call.input, "-o",           call.output};
}

std::string filledIn(std::string_view command, const std::string& module, const std::string& amber,
                     const std::string& output) {
  return absl::StrReplaceAll(std::string(command),
                             {{"{}", module}, {"{amber}", amber}, {"{out}", output}});
}

// Its log would come before its errors.
Settings nagaSettings() { return {{"RUST_LOG", "off"}}; }

Settings driverSettings(const std::string& manifest) { return {{"VK_DRIVER_FILES", manifest}}; }

Settings inheritedDriverSettings() {
  for (const char* variable : {"VK_DRIVER_FILES", "VK_ICD_FILENAMES"}) {
    if (const char* manifests = std::getenv(variable)) return driverSettings(manifests);
  }
  return {};
}

Settings radvSettings(const std::string& family) {
  return {{"RADV_FORCE_FAMILY", family.empty() ? "navi21" : family},
          {"VK_LOADER_DRIVERS_SELECT", "*radeon*"}};
}

void applySettings(const Settings& settings) {
  for (const auto& [name, value] : settings) setenv(name.c_str(), value.c_str(), 1);
}

std::string shellLine(const CommandLine& line, const Settings& settings) {
  std::vector<std::string> words;
  for (const auto& [name, value] : settings) words.push_back(name + "=" + shellQuoted(value));
  for (const std::string& word : line) words.push_back(shellQuoted(word));
  return fmt::format("{}", fmt::join(words, " "));
}

}  // namespace cfgsmith
