#pragma once

#include <map>

#include "runner/vulkan_device.hpp"

namespace cfgsmith {

struct Descriptor {
  std::uint32_t set;
  std::uint32_t binding;
  vk::DescriptorType type;

  auto operator<=>(const Descriptor&) const = default;
};
// Its buffers in order, and then any image.
std::vector<Descriptor> descriptorsOf(const Test& test);

// Compiles tests. What their pipelines share is made once, when one first needs it.
class VulkanPipelines {
 public:
  struct Layout {
    std::vector<vk::UniqueDescriptorSetLayout> ofSets;
    vk::UniquePipelineLayout ofPipeline;
    vk::UniqueDescriptorPool pool;
    std::vector<vk::DescriptorSet> sets;  // By number. Each test binds its resources to them anew.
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
  std::map<std::pair<ShaderStage, std::vector<Descriptor>>, Layout> layouts_;
  vk::UniqueRenderPass plainPass_;
  vk::UniqueRenderPass outputPass_;
  vk::UniqueShaderModule coveringShader_;
  vk::UniqueShaderModule forwardingShader_;
};

}  // namespace cfgsmith
