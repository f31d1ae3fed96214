#pragma once

#include <cstdlib>

namespace cfgsmith {

// For any driver that this process, or one that it starts, loads from now on. A cache would skip
// the compiler under test, and the campaign already fills the cores.
inline void configureDrivers() {
  const auto set = [](const char* name, const char* value) {
#ifdef _WIN32
    _putenv_s(name, value);
#else
    setenv(name, value, 1);
#endif
  };
  set("MESA_SHADER_CACHE_DISABLE", "true");
  set("__GL_SHADER_DISK_CACHE", "0");
  set("AMD_VK_USE_PIPELINE_CACHE", "0");
  if (std::getenv("LP_NUM_THREADS") == nullptr) set("LP_NUM_THREADS", "1");
}

}  // namespace cfgsmith
