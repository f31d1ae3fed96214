#include "runner/vulkan_executor.hpp"

#include <bit>

namespace cfgsmith {

VulkanExecutor::VulkanExecutor(const VulkanDevice& gpu, VulkanPipelines& pipelines)
    : gpu_(gpu), pipelines_(pipelines), device_(*gpu.device) {
  commandPool_ = device_.createCommandPoolUnique({{}, gpu.queueFamily});
  commands_ =
      device_.allocateCommandBuffers({*commandPool_, vk::CommandBufferLevel::ePrimary, 1}).front();
}

std::vector<std::span<std::uint32_t>> VulkanExecutor::bindBuffers(
    const Test& test, const VulkanPipelines::Layout& layout) {
  const bool hasOwn = !test.ownBuffers.empty();
  const Words trace(hasOwn ? 0 : test.traceWords(), test.filler);
  std::vector<std::span<const std::uint32_t>> starts;
  if (!hasOwn) starts = {test.input, trace};
  for (const OwnBuffer& buffer : test.ownBuffers) starts.emplace_back(buffer.start);
  if (buffers_.size() < starts.size()) buffers_.resize(starts.size());

  const std::vector<Descriptor> descriptors = descriptorsOf(test);
  std::vector<std::span<std::uint32_t>> bound;
  for (std::size_t index = 0; index < starts.size(); ++index) {
    const std::size_t visible = starts[index].size();
    const std::size_t words = visible + (index + 1 == starts.size() ? test.stageOutputs() : 0);
    std::unique_ptr<HostBuffer>& buffer = buffers_[index];
    if (!buffer || buffer->words.size() < words)
      buffer = std::make_unique<HostBuffer>(gpu_, std::bit_ceil(words));
    const auto& [set, binding, type] = descriptors[index];
    const vk::DescriptorBufferInfo range(*buffer->handle, 0, 4 * visible);
    device_.updateDescriptorSets(
        vk::WriteDescriptorSet(layout.sets[set], binding, 0, type, {}, range), {});
    std::ranges::copy(starts[index], bound.emplace_back(buffer->words.first(words)).begin());
  }
  return bound;
}

void VulkanExecutor::bindImage(vk::DescriptorSet set, std::uint32_t width) {
  // A shader may ask for the size, so a wider one will not do.
  if (!storageImage_ || storageImage_->size.width != width) {
    storageImage_ = std::make_unique<WordImage>(
        gpu_, vk::Extent2D(width, kImageRows),
        vk::ImageUsageFlagBits::eStorage | vk::ImageUsageFlagBits::eTransferDst);
  }
  const vk::DescriptorImageInfo view({}, *storageImage_->view, vk::ImageLayout::eGeneral);
  device_.updateDescriptorSets(
      vk::WriteDescriptorSet(set, 2, 0, vk::DescriptorType::eStorageImage, view), {});
}

void VulkanExecutor::clearImage() {
  using Access = vk::AccessFlagBits;
  using Step = vk::PipelineStageFlagBits;
  constexpr vk::ImageLayout kLayout = vk::ImageLayout::eGeneral;
  const vk::Image image = *storageImage_->handle;
  const vk::ImageMemoryBarrier discard({}, Access::eTransferWrite, vk::ImageLayout::eUndefined,
                                       kLayout, VK_QUEUE_FAMILY_IGNORED, VK_QUEUE_FAMILY_IGNORED,
                                       image, WordImage::kWhole);
  commands_.pipelineBarrier(Step::eTopOfPipe, Step::eTransfer, {}, {}, {}, discard);
  commands_.clearColorImage(image, kLayout, {}, WordImage::kWhole);
  const vk::MemoryBarrier cleared(Access::eTransferWrite,
                                  Access::eShaderRead | Access::eShaderWrite);
  commands_.pipelineBarrier(Step::eTransfer, Step::eAllCommands, {}, cleared, {}, {});
}

vk::Framebuffer VulkanExecutor::framebuffer(bool withOutputs) {
  vk::UniqueFramebuffer& kept = withOutputs ? outputFramebuffer_ : plainFramebuffer_;
  if (kept) return *kept;
  std::vector<vk::ImageView> attachments;
  if (withOutputs) {
    outputs_ = std::make_unique<WordImage>(
        gpu_, vk::Extent2D(kWidestImage, 1),
        vk::ImageUsageFlagBits::eColorAttachment | vk::ImageUsageFlagBits::eTransferSrc);
    attachments.push_back(*outputs_->view);
  }
  kept = device_.createFramebufferUnique(
      {{}, pipelines_.renderPass(withOutputs), attachments, kWidestImage, 1, 1});
  return *kept;
}

void VulkanExecutor::draw(const Test& test, vk::Framebuffer target,
                          std::span<const std::span<std::uint32_t>> buffers) {
  const bool hasOutputs = test.features.has(Feature::StageOutputs);
  const vk::ClearValue zero;
  const vk::Rect2D area({}, {test.invocations, 1});
  commands_.beginRenderPass(
      {pipelines_.renderPass(hasOutputs), target, area, hasOutputs ? 1U : 0U, &zero},
      vk::SubpassContents::eInline);
  commands_.draw(test.stage() == ShaderStage::Vertex ? test.invocations : 3, 1, 0, 0);
  commands_.endRenderPass();
  if (!hasOutputs) return;
  const vk::BufferImageCopy afterTrace(4 * (buffers.back().size() - test.stageOutputs()), 0, 0,
                                       {vk::ImageAspectFlagBits::eColor, 0, 0, 1}, {},
                                       vk::Extent3D(area.extent, 1));
  commands_.copyImageToBuffer(*outputs_->handle, vk::ImageLayout::eTransferSrcOptimal,
                              *buffers_[buffers.size() - 1]->handle, afterTrace);
}

Words VulkanExecutor::execute(const Test& test, vk::Pipeline pipeline) {
  const VulkanPipelines::Layout& layout = pipelines_.layoutOf(test);
  const std::vector<std::span<std::uint32_t>> buffers = bindBuffers(test, layout);
  const bool hasImage = test.features.has(Feature::Images);
  if (hasImage) bindImage(layout.sets[0], std::max(test.invocations, 1U));
  const bool computes = test.stage() == ShaderStage::Compute;
  const vk::Framebuffer target =
      computes ? vk::Framebuffer() : framebuffer(test.features.has(Feature::StageOutputs));

  // Running out of memory only skips a test, so nothing is allocated while commands are recorded.
  commands_.begin({vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
  if (hasImage) clearImage();
  const auto point = computes ? vk::PipelineBindPoint::eCompute : vk::PipelineBindPoint::eGraphics;
  commands_.bindPipeline(point, pipeline);
  commands_.bindDescriptorSets(point, *layout.ofPipeline, 0, layout.sets, {});
  computes ? commands_.dispatch(test.workgroups(), 1, 1) : draw(test, target, buffers);
  commands_.pipelineBarrier(
      vk::PipelineStageFlagBits::eAllCommands, vk::PipelineStageFlagBits::eHost, {},
      vk::MemoryBarrier(vk::AccessFlagBits::eMemoryWrite, vk::AccessFlagBits::eHostRead), {}, {});
  commands_.end();
  const vk::Queue queue = device_.getQueue(gpu_.queueFamily, 0);
  queue.submit(vk::SubmitInfo({}, {}, commands_));
  queue.waitIdle();
  device_.resetCommandPool(*commandPool_);
  Words result;
  for (const auto words : std::span(buffers).subspan(test.ownBuffers.empty() ? 1 : 0))
    result.insert(result.end(), words.begin(), words.end());
  return result;
}

}  // namespace cfgsmith
