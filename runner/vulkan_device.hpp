#pragma once

#include "runner/target.hpp"
#include "runner/vulkan_instance.hpp"

namespace cfgsmith {

// One device, with every feature that tests can use turned on where it has it.
struct VulkanDevice {
  // Throws a std::runtime_error if there is no such device, or it cannot be opened.
  VulkanDevice(VulkanInstance opened, std::uint32_t index);

  [[nodiscard]] bool draws() const { return !capabilities.lacks.has(Feature::Fragment); }

  VulkanInstance instance;
  vk::PhysicalDevice physical;
  vk::PhysicalDeviceProperties properties;
  vk::UniqueDevice device;
  std::uint32_t queueFamily = 0;
  std::string version;
  Capabilities capabilities;

 private:
  void createDevice();

  unsigned apiMinor_ = 0;
};

}  // namespace cfgsmith
