#pragma once

#define VULKAN_HPP_NO_SPACESHIP_OPERATOR
#define VULKAN_HPP_NO_SETTERS
#include <vulkan/vulkan.hpp>

#include "runner/target.hpp"

namespace cfgsmith {

// One device, with every feature that tests can use turned on where it has it.
struct VulkanDevice {
  // Throws an InputError if there is no such device.
  explicit VulkanDevice(std::uint32_t index);

  vk::UniqueInstance instance;
  vk::PhysicalDevice physical;
  vk::PhysicalDeviceProperties properties;
  vk::UniqueDevice device;
  std::uint32_t queueFamily = 0;
  std::uint32_t deviceCount = 0;
  std::string version;
  Capabilities capabilities;

 private:
  void createDevice();

  unsigned apiMinor_ = 0;
};

}  // namespace cfgsmith
