// GLSL and HLSL, which glslangValidator compiles.
#pragma once

#include <filesystem>
#include <map>
#include <memory>

#include "spirv/module.hpp"

namespace cfgsmith {

// By path, the files that an Amber script holds.
using VirtualFiles = std::map<std::filesystem::path, std::string>;

struct ShaderSource {
  std::string text;
  bool isHlsl = false;
  std::string stage;  // As glslang spells it, such as `comp`. If empty, any that compiles.
  SpirvVersion version;
  std::filesystem::path folder;  // Where its includes are, apart from virtual ones.
  std::filesystem::path virtualPath;
  std::shared_ptr<const VirtualFiles> virtualFiles;

  // If the file's name or text is that of GLSL or HLSL.
  static std::optional<ShaderSource> recognised(std::string_view text,
                                                const std::filesystem::path& file);
};

struct CompiledShader {
  Words module;
  bool lacksMain = false;  // Then the module's entry point is an empty one of glslang's making.
};

// Throws an InputError with the compiler's words.
CompiledShader compile(const ShaderSource& shader);

// Such as `.frag`, `.glsl` and `.hlsl`.
bool hasShaderEnding(const std::filesystem::path& file);

}  // namespace cfgsmith
