#pragma once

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
};

// Whether the text is AmberScript, or the older VkScript.
bool looksLikeAmber(std::string_view text);
std::vector<AmberShader> amberShaders(std::string_view script, const std::string& source);

}  // namespace cfgsmith
