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
  // One for each buffer that the test has. The last has room for any stage outputs after the words
  // that the shader sees.
  std::vector<std::span<std::uint32_t>> bindBuffers(const Test& test,
                                                    const VulkanPipelines::Layout& layout);
  void bindImage(vk::DescriptorSet set, std::uint32_t width);
  vk::Framebuffer framebuffer(bool withOutputs);
  void clearImage();
  // Any stage outputs are copied to the end of the last of `buffers`.
  void draw(const Test& test, vk::Framebuffer target,
            std::span<const std::span<std::uint32_t>> buffers);

  const VulkanDevice& gpu_;
  VulkanPipelines& pipelines_;
  vk::Device device_;
  vk::UniqueCommandPool commandPool_;
  vk::CommandBuffer commands_;
  std::vector<std::unique_ptr<HostBuffer>> buffers_;
  std::unique_ptr<WordImage> storageImage_;
  std::unique_ptr<WordImage> outputs_;
  vk::UniqueFramebuffer plainFramebuffer_;
  vk::UniqueFramebuffer outputFramebuffer_;
};

}  // namespace cfgsmith
