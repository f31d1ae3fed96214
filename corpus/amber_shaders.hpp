#pragma once

#include <set>

#include "corpus/shader_source.hpp"
#include "spirv/listing.hpp"

namespace cfgsmith {

struct AmberShader {
  std::string name;
  std::string format;
  ShaderSource source;
  std::size_t firstLine = 1;  // Of its text in the script, or of the line that names its file.
  std::string file;           // The file that holds its text, unless that is the script.

  [[nodiscard]] bool needsCompiler() const { return format == "GLSL" || format == "HLSL"; }
  // Of one that needs none. Throws an InputError.
  [[nodiscard]] Listing listing() const;
  // For messages.
  [[nodiscard]] std::string placeIn(const std::string& script) const;
};

struct AmberCommand {
  std::size_t line = 0;
  std::vector<std::string> words;  // Never empty in a script.
};

struct AmberScript {
  std::string source;
  std::vector<AmberShader> shaders;
  std::set<std::string> fixedShaders;  // The names of those that only complete a pipeline.
  std::vector<AmberCommand> commands;  // Each line outside shaders and files. VkScript has none.
};

// Whether the text is AmberScript, or the older VkScript.
bool looksLikeAmber(std::string_view text);
// Throws an InputError, also if it has no shader.
AmberScript readAmberScript(std::string_view script, const std::string& source);
inline std::vector<AmberShader> amberShaders(std::string_view script, const std::string& source) {
  return readAmberScript(script, source).shaders;
}

}  // namespace cfgsmith
