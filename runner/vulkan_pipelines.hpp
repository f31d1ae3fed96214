#pragma once

#include <map>

#include "runner/vulkan_device.hpp"

namespace cfgsmith {

// Compiles tests. What their pipelines share is made once, when one first needs it.
class VulkanPipelines {
 public:
  struct Layout {
    vk::UniqueDescriptorSetLayout ofSet;
    vk::UniquePipelineLayout ofPipeline;
  };

  explicit VulkanPipelines(const VulkanDevice& gpu);

  vk::UniquePipeline compile(const Test& test);
  const Layout& layoutOf(const Test& test);
  // With outputs, it clears its one attachment, and leaves that ready to be copied from.
  vk::RenderPass renderPass(bool withOutputs);

 private:
  [[nodiscard]] vk::UniqueShaderModule moduleOf(const Words& words) const;
  vk::UniquePipeline compileGraphics(const Test& test,
                                     const vk::PipelineShaderStageCreateInfo& own);

  vk::Device device_;
  std::map<std::pair<ShaderStage, bool>, Layout> layouts_;  // And by whether there is an image.
  vk::UniqueRenderPass plainPass_;
  vk::UniqueRenderPass outputPass_;
  vk::UniqueShaderModule coveringShader_;
  vk::UniqueShaderModule forwardingShader_;
};

}  // namespace cfgsmith
