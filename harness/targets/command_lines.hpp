// How each tool is called. A target runs these lines, and a finding's folder quotes them.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "emit/test_data.hpp"

namespace cfgsmith {

using CommandLine = std::vector<std::string>;
// Environment variables, with their values.
using Settings = std::vector<std::pair<std::string, std::string>>;

// A program, the file that it reads and the one that it writes.
struct ToolCall {
  std::string program;
  std::string input;
  std::string output;
};

inline constexpr const char* kGlslang = "glslangValidator";
inline constexpr const char* kSkipValidation = "--skip-validation";
inline constexpr const char* kPrintAll = "--print-all";
inline constexpr const char* kAmberSkipValidation = "--disable-spirv-val";
// With kPrintAll, spirv-opt prints this, a pass's name and the module that the pass gets.
inline constexpr std::string_view kBeforePass = "; IR before pass ";

// A step may be several flags.
std::vector<std::string> flagsOf(const std::vector<std::string>& steps);
// With the flag just after the program.
CommandLine withFlag(CommandLine line, std::string flag);

CommandLine validatorLine(const ToolCall& call, SpirvVersion version);
CommandLine optimiserLine(const ToolCall& call, const std::vector<std::string>& steps);
CommandLine nagaLine(const ToolCall& call, const Test& test);
CommandLine tintLine(const ToolCall& call);
CommandLine amberLine(const ToolCall& call, const Test& test);

// For spirv-cross.
CommandLine toGlslLine(const ToolCall& call);
CommandLine toHlslLine(const ToolCall& call);
CommandLine toMslLine(const ToolCall& call);
// glslang's name for a stage, which is also the ending that it expects of a GLSL file.
const char* glslangStage(ShaderStage stage);
std::string glslFileName(std::string_view stem, ShaderStage stage);
CommandLine glslangLine(const ToolCall& call, const Test& test, SpirvVersion newest = kNewestSpirv);

// A user's command, with `{}`, `{amber}` and `{out}` replaced. The paths must need no quoting.
std::string filledIn(std::string_view command, const std::string& module, const std::string& amber,
                     const std::string& output);

Settings nagaSettings();
Settings driverSettings(const std::string& manifest);
// Those by which the user has chosen drivers, if any.
Settings inheritedDriverSettings();
Settings radvSettings(const std::string& family);
// In this process.
void applySettings(const Settings& settings);

// For a POSIX shell.
std::string shellLine(const CommandLine& line, const Settings& settings = {});

}  // namespace cfgsmith
