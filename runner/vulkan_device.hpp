#pragma once

#include "runner/target.hpp"
#include "runner/vulkan_instance.hpp"

namespace cfgsmith {

inline vk::ShaderStageFlagBits flagOf(ShaderStage stage) {
  using enum vk::ShaderStageFlagBits;
  return stage == ShaderStage::Compute  ? eCompute
         : stage == ShaderStage::Vertex ? eVertex
                                        : eFragment;
}

// One device, with every feature that tests can use turned on where it has it.
struct VulkanDevice {
  // Throws a std::runtime_error if there is no such device, or it cannot be opened.
  VulkanDevice(VulkanInstance opened, std::uint32_t index);

  VulkanInstance instance;
  vk::PhysicalDevice physical;
  vk::PhysicalDeviceProperties properties;
  vk::UniqueDevice device;
  std::uint32_t queueFamily = 0;
  std::string version;
  Capabilities capabilities;
  bool draws = false;
  // Those with every subgroup operation that `subgroup-operations` may use.
  vk::ShaderStageFlags subgroupStages;

 private:
  void chooseQueueFamily();
  vk::PhysicalDeviceFeatures chooseCoreFeatures();
  void createDevice();

  unsigned apiMinor_ = 0;
};

}  // namespace cfgsmith
