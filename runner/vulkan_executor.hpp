#pragma once

#include <memory>

#include "runner/vulkan_memory.hpp"
#include "runner/vulkan_pipelines.hpp"

namespace cfgsmith {

// Vulkan's guaranteed width of a framebuffer or an image.
inline constexpr std::uint32_t kWidestImage = 4096;

// Runs compiled tests. What they need is made on first use and kept, so that a test costs little
// more than its compilation.
class VulkanExecutor {
 public:
  VulkanExecutor(const VulkanDevice& gpu, VulkanPipelines& pipelines);

  // The words to compare with those that the test expects.
  Words execute(const Test& test, vk::Pipeline pipeline);

 private:
  vk::DescriptorSet setOf(vk::DescriptorSetLayout layout);
  // The first `words` words of the buffer for a binding, of which the shader sees `visible`.
  std::span<std::uint32_t> bindBuffer(vk::DescriptorSet set, std::uint32_t binding,
                                      std::size_t words, std::size_t visible);
  void bindImage(vk::DescriptorSet set, std::uint32_t width);
  vk::Framebuffer framebuffer(bool withOutputs);
  void clearImage();
  void draw(const Test& test, vk::Framebuffer target);

  const VulkanDevice& gpu_;
  VulkanPipelines& pipelines_;
  vk::Device device_;
  vk::UniqueDescriptorPool descriptorPool_;
  std::map<VkDescriptorSetLayout, vk::DescriptorSet> sets_;
  vk::UniqueCommandPool commandPool_;
  vk::CommandBuffer commands_;
  std::array<std::unique_ptr<HostBuffer>, 2> buffers_;
  std::unique_ptr<WordImage> storageImage_;
  std::unique_ptr<WordImage> outputs_;
  vk::UniqueFramebuffer plainFramebuffer_;
  vk::UniqueFramebuffer outputFramebuffer_;
};

}  // namespace cfgsmith
