#include "harness/report/versions.hpp"

#include <fmt/core.h>
#include <sqlite3.h>
#include <vulkan/vulkan_core.h>

#include "solver/sat_solver.hpp"
#include "spirv/module.hpp"

namespace cfgsmith {

std::string versions() {
  std::uint32_t loader = 0;
  vkEnumerateInstanceVersion(&loader);
  return fmt::format("cfgsmith {}\n{}\n{}\nVulkan loader {}.{}.{}\nSQLite {}", CFGSMITH_VERSION,
                     solverVersion(), spirvToolsVersion(), VK_API_VERSION_MAJOR(loader),
                     VK_API_VERSION_MINOR(loader), VK_API_VERSION_PATCH(loader),
                     sqlite3_libversion());
}

}  // namespace cfgsmith
