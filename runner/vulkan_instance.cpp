#include "runner/vulkan_instance.hpp"

VULKAN_HPP_DEFAULT_DISPATCH_LOADER_DYNAMIC_STORAGE

// Newer headers keep DynamicLoader in here.
namespace vk::detail {}

namespace cfgsmith {
namespace {

void loadVulkan() {
  using namespace vk;
  using namespace vk::detail;
  static const DynamicLoader kLoader;
  VULKAN_HPP_DEFAULT_DISPATCHER.init(
      kLoader.getProcAddress<PFN_vkGetInstanceProcAddr>("vkGetInstanceProcAddr"));
}

}  // namespace

VulkanInstance::VulkanInstance() {
  try {
    loadVulkan();
    // A loader of Vulkan 1.0 has no way to say so.
    if (VULKAN_HPP_DEFAULT_DISPATCHER.vkEnumerateInstanceVersion != nullptr)
      apiVersion = std::min(vk::enumerateInstanceVersion(), VK_API_VERSION_1_3);
    const vk::ApplicationInfo application("cfgsmith", 0, nullptr, 0, apiVersion);
    vk::InstanceCreateInfo wanted({}, &application);
    // The loader hides a driver that is not conformant, such as MoltenVK, unless it is asked.
    const char* const portability = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
    if (offers(vk::enumerateInstanceExtensionProperties(), portability)) {
      wanted.flags = vk::InstanceCreateFlagBits::eEnumeratePortabilityKHR;
      wanted.enabledExtensionCount = 1;
      wanted.ppEnabledExtensionNames = &portability;
    }
    handle = vk::createInstanceUnique(wanted);
    VULKAN_HPP_DEFAULT_DISPATCHER.init(*handle);
    devices = handle->enumeratePhysicalDevices();
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(std::string("no Vulkan driver could be loaded (") + error.what() +
                             ")");
  }
}

}  // namespace cfgsmith
