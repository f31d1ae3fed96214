// Buffers and images of words, each with its own memory.
#pragma once

#include "runner/vulkan_device.hpp"

namespace cfgsmith {

struct HostBuffer {
  HostBuffer(const VulkanDevice& gpu, std::size_t capacity);

  vk::UniqueDeviceMemory memory;
  vk::UniqueBuffer handle;
  std::span<std::uint32_t> words;
};

struct WordImage {
  // Every device can store to it, draw to it and copy it.
  static constexpr vk::Format kFormat = vk::Format::eR32Uint;
  static constexpr vk::ImageSubresourceRange kWhole{vk::ImageAspectFlagBits::eColor, 0, 1, 0, 1};

  WordImage(const VulkanDevice& gpu, vk::Extent2D extent, vk::ImageUsageFlags usage);

  vk::Extent2D size;
  vk::UniqueDeviceMemory memory;
  vk::UniqueImage handle;
  vk::UniqueImageView view;
};

}  // namespace cfgsmith
