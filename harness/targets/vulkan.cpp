#include "harness/targets/target.hpp"
#include "runner/vulkan_runner.hpp"
#include "support/error.hpp"

namespace cfgsmith {

std::unique_ptr<Target> makeVulkan(const TargetOptions& options) {
  if (!options.argument.empty()) {
    if (!std::filesystem::is_regular_file(options.argument))
      throw InputError("{} is not a file", options.argument);
    for (const char* variable : {"VK_DRIVER_FILES", "VK_ICD_FILENAMES"})
      setenv(variable, options.argument.c_str(), 1);
    unsetenv("VK_ADD_DRIVER_FILES");
  }
  return makeVulkanRunner(options.device.value_or(0), options.onDevices);
}

std::unique_ptr<Target> makeRadv(const TargetOptions& options) {
  setenv("RADV_FORCE_FAMILY", options.argument.empty() ? "navi21" : options.argument.c_str(), 1);
  setenv("VK_LOADER_DRIVERS_SELECT", "*radeon*", 1);
  return makeVulkanRunner(0, options.onDevices);
}

}  // namespace cfgsmith
