#include "runner/vulkan_memory.hpp"

namespace cfgsmith {
namespace {

// Vulkan guarantees a coherent type for every buffer, and a device-local one for every image.
vk::UniqueDeviceMemory allocate(const VulkanDevice& gpu, const vk::MemoryRequirements& needs,
                                vk::MemoryPropertyFlags wanted) {
  const vk::PhysicalDeviceMemoryProperties memories = gpu.physical.getMemoryProperties();
  std::uint32_t type = 0;
  while ((needs.memoryTypeBits >> type & 1) == 0 ||
         (memories.memoryTypes[type].propertyFlags & wanted) != wanted)
    ++type;
  return gpu.device->allocateMemoryUnique({needs.size, type});
}

}  // namespace

HostBuffer::HostBuffer(const VulkanDevice& gpu, std::size_t capacity) {
  const vk::Device device = *gpu.device;
  handle = device.createBufferUnique({{},
                                      4 * capacity,
                                      vk::BufferUsageFlagBits::eStorageBuffer |
                                          vk::BufferUsageFlagBits::eUniformBuffer |
                                          vk::BufferUsageFlagBits::eTransferDst});
  memory = allocate(
      gpu, device.getBufferMemoryRequirements(*handle),
      vk::MemoryPropertyFlagBits::eHostVisible | vk::MemoryPropertyFlagBits::eHostCoherent);
  device.bindBufferMemory(*handle, *memory, 0);
  words = {static_cast<std::uint32_t*>(device.mapMemory(*memory, 0, VK_WHOLE_SIZE)), capacity};
}

WordImage::WordImage(const VulkanDevice& gpu, vk::Extent2D extent, vk::ImageUsageFlags usage)
    : size(extent) {
  const vk::Device device = *gpu.device;
  vk::ImageCreateInfo wanted({}, vk::ImageType::e2D, kFormat, vk::Extent3D(size, 1), 1, 1);
  wanted.usage = usage;
  handle = device.createImageUnique(wanted);
  memory = allocate(gpu, device.getImageMemoryRequirements(*handle),
                    vk::MemoryPropertyFlagBits::eDeviceLocal);
  device.bindImageMemory(*handle, *memory, 0);
  view = device.createImageViewUnique({{}, *handle, vk::ImageViewType::e2D, kFormat, {}, kWhole});
}

}  // namespace cfgsmith
