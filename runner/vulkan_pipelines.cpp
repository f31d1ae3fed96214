#include "runner/vulkan_pipelines.hpp"

#include "runner/fixed_shaders.hpp"
#include "runner/vulkan_memory.hpp"

namespace cfgsmith {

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
  const bool hasImage = test.features.has(Feature::Images);
  Layout& layout = layouts_[{test.stage(), hasImage}];
  if (layout.ofPipeline) return layout;
  const vk::ShaderStageFlags stage = flagOf(test.stage());
  std::vector<vk::DescriptorSetLayoutBinding> bindings{
      {0, vk::DescriptorType::eStorageBuffer, 1, stage},
      {1, vk::DescriptorType::eStorageBuffer, 1, stage}};
  if (hasImage) bindings.emplace_back(2, vk::DescriptorType::eStorageImage, 1, stage);
  layout.ofSet = device_.createDescriptorSetLayoutUnique({{}, bindings});
  layout.ofPipeline = device_.createPipelineLayoutUnique({{}, *layout.ofSet});
  return layout;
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
