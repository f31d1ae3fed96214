#include "harness/targets/command_lines.hpp"
#include "harness/targets/target.hpp"
#include "runner/vulkan_runner.hpp"
#include "support/error.hpp"

namespace cfgsmith {

std::unique_ptr<Target> makeVulkan(const TargetOptions& options) {
  if (!options.argument.empty()) {
    if (!std::filesystem::is_regular_file(options.argument))
      throw InputError("{} is not a file", options.argument);
    applySettings(driverSettings(options.argument));
    // Older loaders know only this name.
    setenv("VK_ICD_FILENAMES", options.argument.c_str(), 1);
    unsetenv("VK_ADD_DRIVER_FILES");
  }
  return makeVulkanRunner(options.device.value_or(0), options.onDevices);
}

std::unique_ptr<Target> makeRadv(const TargetOptions& options) {
  applySettings(radvSettings(options.argument));
  return makeVulkanRunner(0, options.onDevices);
}

}  // namespace cfgsmith
