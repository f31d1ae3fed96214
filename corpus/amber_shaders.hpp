#pragma once

#include "spirv/module.hpp"

namespace cfgsmith {

struct AmberShader {
  std::string stage;
  std::string format;
  std::string text;
  std::size_t firstLine = 1;
  SpirvVersion version;

  // GLSL and HLSL need glslangValidator. Throws an InputError that starts with the line.
  [[nodiscard]] Words compile() const;
};

// The shaders of an .amber file, in AmberScript or the older VkScript.
std::vector<AmberShader> amberShaders(std::string_view script, const std::string& source);

}  // namespace cfgsmith
