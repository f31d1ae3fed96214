#pragma once

#define VK_NO_PROTOTYPES
#define VULKAN_HPP_DISPATCH_LOADER_DYNAMIC 1
#define VULKAN_HPP_NO_SPACESHIP_OPERATOR
#define VULKAN_HPP_NO_SETTERS
#include <algorithm>
#include <string_view>
#include <vulkan/vulkan.hpp>

namespace cfgsmith {

// The loader, found at run time, and the devices of its drivers.
struct VulkanInstance {
  // Throws a std::runtime_error if there is no loader or no driver.
  VulkanInstance();

  vk::UniqueInstance handle;
  std::uint32_t apiVersion = VK_API_VERSION_1_0;
  std::vector<vk::PhysicalDevice> devices;
};

inline bool offers(const std::vector<vk::ExtensionProperties>& extensions, std::string_view name) {
  return std::ranges::any_of(extensions, [&](const vk::ExtensionProperties& extension) {
    return name == extension.extensionName.data();
  });
}

}  // namespace cfgsmith
