// glslang parses its built-in functions before the first shader, which is nearly all of a run.
// Where it is a shared library, that can be done once, before forking.
#pragma once

#include <dlfcn.h>

namespace cfgsmith {

// glslang_input_t, for a Vulkan 1.0 vertex shader. Every stage and later Vulkan shares the result.
struct GlslangInput {
  int language = 1;
  int stage = 0;
  int client = 1;
  int clientVersion = 1 << 22;
  int targetLanguage = 1;
  int targetVersion = 1 << 16;
  const char* code = "#version 450\nvoid main() {}\n";
  int defaultVersion = 100;
  int defaultProfile = 1;
  int forcesDefaults = 0;
  int isForwardCompatible = 0;
  int messages = 1 << 3 | 1 << 4;  // SPIR-V's rules, and Vulkan's.
  const void* limits = nullptr;
  void* laterMembers[16]{};
};

// It does nothing in any other program.
inline void prepareGlslang() {
  const auto find = []<class Function>(Function*& function, const char* name) {
    function = reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
    return function != nullptr;
  };
  const void* (*defaultLimits)() = nullptr;
  int (*start)() = nullptr;
  void* (*create)(const GlslangInput*) = nullptr;
  int (*preprocess)(void*, const GlslangInput*) = nullptr;
  if (!find(defaultLimits, "glslang_default_resource") ||
      !find(start, "glslang_initialize_process") || !find(create, "glslang_shader_create") ||
      !find(preprocess, "glslang_shader_preprocess"))
    return;
  // The library keeps its tables while any start() has no end.
  start();
  const GlslangInput input{.limits = defaultLimits()};
  if (void* const shader = create(&input)) preprocess(shader, &input);
}

}  // namespace cfgsmith
