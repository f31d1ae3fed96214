#include "corpus/amber_shaders.hpp"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include <map>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace cfgsmith {
namespace {

std::vector<std::string> wordsOf(std::string_view text) {
  return absl::StrSplit(std::string(text), absl::ByAnyChar(" \t\r\n\""), absl::SkipEmpty());
}

SpirvVersion versionNamed(std::string_view environment) {
  static const std::map<std::string_view, unsigned> kVulkan{
      {"vulkan1.1", 3}, {"vulkan1.2", 5}, {"vulkan1.3", 6}, {"vulkan1.4", 6}};
  if (const auto found = kVulkan.find(environment); found != kVulkan.end()) return {found->second};
  return std::min(SpirvVersion{static_cast<unsigned>(environment.back() - '0')}, kNewestSpirv);
}

Words compileWithGlslang(const AmberShader& shader) {
  static const std::map<std::string_view, std::string> kStages{{"vertex", "vert"},
                                                               {"fragment", "frag"},
                                                               {"compute", "comp"},
                                                               {"geometry", "geom"},
                                                               {"tessellation_control", "tesc"},
                                                               {"tessellation_evaluation", "tese"},
                                                               {"ray_generation", "rgen"},
                                                               {"any_hit", "rahit"},
                                                               {"closest_hit", "rchit"},
                                                               {"miss", "rmiss"},
                                                               {"intersection", "rint"},
                                                               {"callable", "rcall"}};
  const auto stage = kStages.find(shader.stage);
  if (stage == kStages.end())
    throw InputError("{}: '{:.40}' is not a shader stage", shader.firstLine, shader.stage);
  const ScratchFolder folder;
  writeFile(folder / "shader", shader.text);
  std::vector<std::string> command{"glslangValidator",
                                   "-V",
                                   "-S",
                                   stage->second,
                                   "--target-env",
                                   fmt::format("spirv1.{}", shader.version.minor),
                                   "-o",
                                   folder / "shader.spv",
                                   folder / "shader"};
  if (shader.format == "HLSL") command.insert(command.end(), {"-D", "-e", "main"});
  const ProcessEnd end = runProcess(command, Deadline(Seconds(60)));
  if (!end.succeeded())
    throw InputError("{}: glslang rejects the shader: {:.300}", shader.firstLine, end.output);
  return moduleFromBytes(readFile(folder / "shader.spv"));
}

std::vector<AmberShader> inAmberScript(std::string_view script, const std::string& source) {
  std::vector<AmberShader> shaders;
  std::map<std::string, std::string> virtualFiles;
  std::size_t line = 0;
  const auto take = [&](std::size_t length) {
    const std::string_view taken = script.substr(0, length);
    script.remove_prefix(taken.size());
    line += static_cast<std::size_t>(std::ranges::count(taken, '\n'));
    return taken;
  };
  // As in Amber, a body stops at the first END, wherever that is.
  const auto takeBody = [&] {
    if (script.find("END") == std::string_view::npos)
      throw InputError("{}:{}: this has no END", source, line);
    return std::string(take(script.find("END")));
  };
  while (!script.empty()) {
    const std::string_view header = take(std::min(script.find('\n'), script.size()) + 1);
    const std::vector<std::string> words = wordsOf(header.substr(0, header.find('#')));
    if (words.size() == 2 && words[0] == "VIRTUAL_FILE") virtualFiles[words[1]] = takeBody();
    if (words.size() < 4 || words[0] != "SHADER" || words[3] == "PASSTHROUGH") continue;
    AmberShader shader{words[1], words[3], {}, line + 1};
    bool isInline = true;
    for (std::size_t next = 4; next + 1 < words.size(); next += 2) {
      const std::string& value = words[next + 1];
      if (words[next] == "TARGET_ENV") {
        shader.version = versionNamed(value);
        continue;
      }
      isInline = false;
      shader.text = virtualFiles.contains(value)
                        ? virtualFiles[value]
                        : readFile(std::filesystem::path(source).parent_path() / value);
    }
    if (isInline) shader.text = takeBody();
    shaders.push_back(std::move(shader));
  }
  return shaders;
}

// A section such as `[compute shader spirv]` runs to the next one.
std::vector<AmberShader> inVkScript(std::string_view script) {
  std::vector<AmberShader> shaders;
  bool inShader = false;
  std::size_t number = 0;
  for (const auto piece : absl::StrSplit(absl::string_view(script.data(), script.size()), '\n')) {
    const std::string line(piece);
    ++number;
    if (!line.starts_with('[')) {
      if (inShader)
        shaders.back().text +=
            (line.starts_with('#') && shaders.back().format != "GLSL" ? "" : line) + "\n";
      continue;
    }
    const std::size_t word = line.find(" shader");
    inShader = word != std::string::npos && line.find("passthrough") == std::string::npos;
    if (!inShader) continue;
    const char* format = line.find("hex") != std::string::npos     ? "SPIRV-HEX"
                         : line.find("spirv") != std::string::npos ? "SPIRV-ASM"
                                                                   : "GLSL";
    shaders.push_back({line.substr(1, word - 1), format, {}, number + 1});
    std::ranges::replace(shaders.back().stage, ' ', '_');
  }
  return shaders;
}

}  // namespace

Words AmberShader::compile() const {
  if (format == "SPIRV-ASM") return assemble(text, version, firstLine);
  if (format == "GLSL" || format == "HLSL") return compileWithGlslang(*this);
  if (format == "SPIRV-BIN") return moduleFromBytes(text);
  if (format != "SPIRV-HEX")
    throw InputError("{}: cannot read a shader in {:.40}", firstLine, format);
  std::string bytes;
  for (const std::string& word : wordsOf(text)) {
    std::uint32_t byte = 0;
    if (!absl::SimpleHexAtoi(word, &byte) || byte > 0xff)
      throw InputError("{}: '{:.40}' is not a byte", firstLine, word);
    bytes += static_cast<char>(byte);
  }
  return moduleFromBytes(bytes);
}

std::vector<AmberShader> amberShaders(std::string_view script, const std::string& source) {
  const bool isAmberScript =
      script.substr(std::min(script.find('#'), script.size())).starts_with("#!amber");
  std::vector<AmberShader> shaders =
      isAmberScript ? inAmberScript(script, source) : inVkScript(script);
  if (shaders.empty()) throw InputError("{}: the script has no shader", source);
  return shaders;
}

}  // namespace cfgsmith
