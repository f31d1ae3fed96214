#include "runner/vulkan_pipelines.hpp"

#include "runner/fixed_shaders.hpp"
#include "runner/vulkan_memory.hpp"

namespace cfgsmith {

std::vector<Descriptor> descriptorsOf(const Test& test) {
  using enum vk::DescriptorType;
  std::vector<Descriptor> all;
  all.reserve(test.ownBuffers.size() + 3);
  for (const OwnBuffer& buffer : test.ownBuffers)
    all.push_back({buffer.set, buffer.binding, buffer.isUniform ? eUniformBuffer : eStorageBuffer});
  if (all.empty()) all = {{0, 0, eStorageBuffer}, {0, 1, eStorageBuffer}};
  if (test.features.has(Feature::Images)) all.push_back({0, 2, eStorageImage});
  return all;
}

VulkanPipelines::VulkanPipelines(const VulkanDevice& gpu) : device_(*gpu.device) {
  if (!gpu.draws) return;
  const vk::SubpassDescription subpass;
  plainPass_ = device_.createRenderPassUnique({{}, {}, subpass});
  coveringShader_ = moduleOf(coveringVertexShader());
}

vk::UniqueShaderModule VulkanPipelines::moduleOf(const Words& words) const {
  return device_.createShaderModuleUnique({{}, words});
}

const VulkanPipelines::Layout& VulkanPipelines::layoutOf(const Test& test) {
  const std::pair key(test.stage(), descriptorsOf(test));
  if (const auto kept = layouts_.find(key); kept != layouts_.end()) return kept->second;
  std::vector<std::vector<vk::DescriptorSetLayoutBinding>> bindingsBySet;
  std::vector<vk::DescriptorPoolSize> sizes;
  for (const auto& [set, binding, type] : key.second) {
    if (set >= bindingsBySet.size()) bindingsBySet.resize(set + 1);
    bindingsBySet[set].emplace_back(binding, type, 1, flagOf(test.stage()));
    sizes.emplace_back(type, 1);
  }
  Layout layout;
  std::vector<vk::DescriptorSetLayout> ofSets;
  for (const auto& bindings : bindingsBySet) {
    layout.ofSets.push_back(device_.createDescriptorSetLayoutUnique({{}, bindings}));
    ofSets.push_back(*layout.ofSets.back());
  }
  layout.ofPipeline = device_.createPipelineLayoutUnique({{}, ofSets});
  layout.pool =
      device_.createDescriptorPoolUnique({{}, static_cast<std::uint32_t>(ofSets.size()), sizes});
  layout.sets = device_.allocateDescriptorSets({*layout.pool, ofSets});
  return layouts_[key] = std::move(layout);
}

vk::RenderPass VulkanPipelines::renderPass(bool withOutputs) {
  if (!withOutputs) return *plainPass_;
  if (outputPass_) return *outputPass_;
  vk::AttachmentDescription attachment({}, WordImage::kFormat);
  attachment.loadOp = vk::AttachmentLoadOp::eClear;
  attachment.stencilLoadOp = vk::AttachmentLoadOp::eDontCare;
  attachment.finalLayout = vk::ImageLayout::eTransferSrcOptimal;
  const vk::AttachmentReference colour(0, vk::ImageLayout::eColorAttachmentOptimal);
  const vk::SubpassDescription subpass({}, vk::PipelineBindPoint::eGraphics, {}, colour);
  const vk::SubpassDependency beforeCopy(
      0, VK_SUBPASS_EXTERNAL, vk::PipelineStageFlagBits::eColorAttachmentOutput,
      vk::PipelineStageFlagBits::eTransfer, vk::AccessFlagBits::eColorAttachmentWrite,
      vk::AccessFlagBits::eTransferRead);
  outputPass_ = device_.createRenderPassUnique({{}, attachment, subpass, beforeCopy});
  return *outputPass_;
}

vk::UniquePipeline VulkanPipelines::compile(const Test& test) {
  std::vector<vk::SpecializationMapEntry> entries;
  entries.reserve(test.specialization.size());
  for (std::uint32_t id = 0; id < test.specialization.size(); ++id)
    entries.emplace_back(id, 4 * id, 4);
  const vk::SpecializationInfo specialization(static_cast<std::uint32_t>(entries.size()),
                                              entries.data(), 4 * entries.size(),
                                              test.specialization.data());
  const vk::UniqueShaderModule module = moduleOf(test.module);
  const vk::PipelineShaderStageCreateInfo own({}, flagOf(test.stage()), *module, "main",
                                              &specialization);
  if (test.stage() != ShaderStage::Compute) return compileGraphics(test, own);
  return device_.createComputePipelineUnique({}, {{}, own, *layoutOf(test).ofPipeline}).value;
}

vk::UniquePipeline VulkanPipelines::compileGraphics(const Test& test,
                                                    const vk::PipelineShaderStageCreateInfo& own) {
  const bool hasOutputs = test.features.has(Feature::StageOutputs);
  std::vector stages{own};
  vk::PipelineInputAssemblyStateCreateInfo assembly({}, vk::PrimitiveTopology::ePointList);
  if (test.stage() == ShaderStage::Fragment) {
    stages.insert(stages.begin(), {{}, vk::ShaderStageFlagBits::eVertex, *coveringShader_, "main"});
    assembly.topology = vk::PrimitiveTopology::eTriangleList;
  } else if (hasOutputs) {
    if (!forwardingShader_) forwardingShader_ = moduleOf(forwardingFragmentShader());
    stages.push_back({{}, vk::ShaderStageFlagBits::eFragment, *forwardingShader_, "main"});
  }
  const vk::PipelineVertexInputStateCreateInfo vertices;
  const vk::Rect2D area({}, {std::max(test.invocations, 1U), 1});
  const vk::Viewport viewport(0, 0, static_cast<float>(area.extent.width), 1, 0, 1);
  const vk::PipelineViewportStateCreateInfo viewports({}, viewport, area);
  vk::PipelineRasterizationStateCreateInfo rasterization;
  rasterization.lineWidth = 1;
  const vk::PipelineMultisampleStateCreateInfo samples;
  vk::PipelineColorBlendAttachmentState writesRed;
  writesRed.colorWriteMask = vk::ColorComponentFlagBits::eR;
  vk::PipelineColorBlendStateCreateInfo blending;
  blending.attachmentCount = hasOutputs ? 1 : 0;
  blending.pAttachments = &writesRed;
  vk::GraphicsPipelineCreateInfo pipeline({}, stages, &vertices, &assembly, nullptr, &viewports,
                                          &rasterization, &samples, nullptr, &blending);
  pipeline.layout = *layoutOf(test).ofPipeline;
  pipeline.renderPass = renderPass(hasOutputs);
  return device_.createGraphicsPipelineUnique({}, pipeline).value;
}

}  // namespace cfgsmith
