// Everything but the pipeline is made once, so that a test costs little more than its compilation.
#include "runner/vulkan_runner.hpp"

#include <bit>
#include <cstdlib>
#include <cstring>

#include "runner/vertex_shader.hpp"
#include "runner/vulkan_device.hpp"

namespace cfgsmith {
namespace {

using enum Outcome::Status;

// Vulkan's guaranteed framebuffer width.
constexpr std::uint32_t kWidest = 4096;

// With either of these, a Mesa driver pretends to have a device and runs nothing.
bool driverPretends() {
  const char* const preloaded = std::getenv("LD_PRELOAD");
  return std::getenv("RADV_FORCE_FAMILY") != nullptr ||
         (preloaded != nullptr && std::strstr(preloaded, "noop_drm_shim") != nullptr);
}

struct Buffer {
  vk::UniqueDeviceMemory memory;
  vk::UniqueBuffer handle;
  std::span<std::uint32_t> words;
};

class VulkanRunner : public Target {
 public:
  VulkanRunner(VulkanInstance instance, std::uint32_t index)
      : gpu_(std::move(instance), index), device_(*gpu_.device) {
    vk::ShaderStageFlags stages = vk::ShaderStageFlagBits::eCompute;
    if (gpu_.draws()) stages |= vk::ShaderStageFlagBits::eFragment;
    const std::array<vk::DescriptorSetLayoutBinding, 2> bindings{
        {{0, kStorage, 1, stages}, {1, kStorage, 1, stages}}};
    setLayout_ = device_.createDescriptorSetLayoutUnique({{}, bindings});
    layout_ = device_.createPipelineLayoutUnique({{}, *setLayout_});
    if (gpu_.draws()) {
      const vk::SubpassDescription subpass;
      renderPass_ = device_.createRenderPassUnique({{}, {}, subpass});
      vertexShader_ = moduleOf(coveringVertexShader());
    }
    if (compileOnly_) return;
    if (gpu_.draws())
      framebuffer_ = device_.createFramebufferUnique({{}, *renderPass_, {}, kWidest, 1, 1});
    const vk::DescriptorPoolSize size(kStorage, 2);
    descriptorPool_ = device_.createDescriptorPoolUnique({{}, 1, size});
    set_ = device_.allocateDescriptorSets({*descriptorPool_, *setLayout_}).front();
    commandPool_ = device_.createCommandPoolUnique({{}, gpu_.queueFamily});
    commands_ = device_.allocateCommandBuffers({*commandPool_, vk::CommandBufferLevel::ePrimary, 1})
                    .front();
  }

 private:
  static constexpr vk::DescriptorType kStorage = vk::DescriptorType::eStorageBuffer;

  [[nodiscard]] bool isHardware() const {
    return !compileOnly_ && gpu_.properties.deviceType != vk::PhysicalDeviceType::eCpu;
  }

  [[nodiscard]] Description describe() const override {
    return {compileOnly_ ? TargetRole::Compiler : TargetRole::Executor, gpu_.version,
            gpu_.capabilities, isHardware()};
  }

  Outcome run(const Job& job) override {
    const Test& test = job.test;
    if (4 * std::max(test.input.size(), test.expected.size()) >
        gpu_.properties.limits.maxStorageBufferRange)
      return {Skipped, "buffer size"};
    // llvmpipe silently ignores control flow nested past its limit.
    const bool tooDeep = test.nesting > kDeepestSafeNesting && gpu_.version.starts_with("llvmpipe");
    // A miscompiled branch could lead into an endless loop, and so reset a real device.
    const bool mayNotEnd = isHardware() && !test.alwaysEnds;
    try {
      announce({"compiling"});
      const vk::UniquePipeline pipeline = compile(test);
      // Software drivers finish compiling at the first dispatch, even one of no workgroups.
      const bool dispatchesNothing = test.invocations == 0 && !test.features.has(Feature::Fragment);
      if (dispatchesNothing && !compileOnly_ && !isHardware()) execute(test, *pipeline);
      if (compileOnly_ || test.invocations == 0 || tooDeep || mayNotEnd) return {OnlyCompiled};
      announce({"running", Stage::Actor::Device});
      return {.words = execute(test, *pipeline)};
    } catch (const vk::DeviceLostError& error) {
      return {DeviceLost, error.what(), "device lost"};
    } catch (const vk::OutOfDeviceMemoryError&) {
      return {Skipped, "out of device memory"};
    } catch (const vk::SystemError& error) {
      return {.status = Rejected,
              .message = "The driver returned " + error.code().message(),
              .vague = true};
    }
  }

  [[nodiscard]] vk::UniqueShaderModule moduleOf(const Words& words) const {
    return device_.createShaderModuleUnique({{}, words});
  }

  [[nodiscard]] vk::UniquePipeline compile(const Test& test) const {
    std::vector<vk::SpecializationMapEntry> entries;
    for (std::uint32_t id = 0; id < test.specialization.size(); ++id)
      entries.emplace_back(id, 4 * id, 4);
    const vk::SpecializationInfo specialization(static_cast<std::uint32_t>(entries.size()),
                                                entries.data(), 4 * entries.size(),
                                                test.specialization.data());
    const vk::UniqueShaderModule module = moduleOf(test.module);
    vk::PipelineShaderStageCreateInfo stage({}, vk::ShaderStageFlagBits::eCompute, *module, "main",
                                            &specialization);
    if (!test.features.has(Feature::Fragment))
      return device_.createComputePipelineUnique({}, {{}, stage, *layout_}).value;

    stage.stage = vk::ShaderStageFlagBits::eFragment;
    const std::array stages{vk::PipelineShaderStageCreateInfo({}, vk::ShaderStageFlagBits::eVertex,
                                                              *vertexShader_, "main"),
                            stage};
    const vk::PipelineVertexInputStateCreateInfo vertices;
    const vk::PipelineInputAssemblyStateCreateInfo triangles({},
                                                             vk::PrimitiveTopology::eTriangleList);
    const vk::Rect2D area({}, {std::max(test.invocations, 1U), 1});
    const vk::Viewport viewport(0, 0, static_cast<float>(area.extent.width), 1, 0, 1);
    const vk::PipelineViewportStateCreateInfo viewports({}, viewport, area);
    vk::PipelineRasterizationStateCreateInfo rasterization;
    rasterization.lineWidth = 1;
    const vk::PipelineMultisampleStateCreateInfo samples;
    const vk::PipelineColorBlendStateCreateInfo blending;
    return device_
        .createGraphicsPipelineUnique({}, {{},
                                           stages,
                                           &vertices,
                                           &triangles,
                                           nullptr,
                                           &viewports,
                                           &rasterization,
                                           &samples,
                                           nullptr,
                                           &blending,
                                           nullptr,
                                           *layout_,
                                           *renderPass_})
        .value;
  }

  // Makes the buffer at a binding large enough, and returns its first `words` words.
  std::span<std::uint32_t> bind(std::uint32_t binding, std::size_t words) {
    Buffer& buffer = buffers_[binding];
    if (buffer.words.size() < words) {
      const std::size_t capacity = std::bit_ceil(words);
      buffer.handle =
          device_.createBufferUnique({{}, 4 * capacity, vk::BufferUsageFlagBits::eStorageBuffer});
      const vk::MemoryRequirements needs = device_.getBufferMemoryRequirements(*buffer.handle);
      const auto wanted =
          vk::MemoryPropertyFlagBits::eHostVisible | vk::MemoryPropertyFlagBits::eHostCoherent;
      const vk::PhysicalDeviceMemoryProperties memories = gpu_.physical.getMemoryProperties();
      std::uint32_t type = 0;
      // Vulkan guarantees that there is one.
      while ((needs.memoryTypeBits >> type & 1) == 0 ||
             (memories.memoryTypes[type].propertyFlags & wanted) != wanted)
        ++type;
      buffer.memory = device_.allocateMemoryUnique({needs.size, type});
      device_.bindBufferMemory(*buffer.handle, *buffer.memory, 0);
      buffer.words = {
          static_cast<std::uint32_t*>(device_.mapMemory(*buffer.memory, 0, VK_WHOLE_SIZE)),
          capacity};
    }
    const vk::DescriptorBufferInfo range(*buffer.handle, 0, 4 * words);
    device_.updateDescriptorSets(vk::WriteDescriptorSet(set_, binding, 0, kStorage, {}, range), {});
    return buffer.words.first(words);
  }

  Words execute(const Test& test, vk::Pipeline pipeline) {
    std::ranges::copy(test.input, bind(0, test.input.size()).begin());
    const std::span<std::uint32_t> trace = bind(1, test.expected.size());
    std::ranges::fill(trace, test.filler);

    const bool fragment = test.features.has(Feature::Fragment);
    const auto point =
        fragment ? vk::PipelineBindPoint::eGraphics : vk::PipelineBindPoint::eCompute;
    commands_.begin({vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
    commands_.bindPipeline(point, pipeline);
    commands_.bindDescriptorSets(point, *layout_, 0, set_, {});
    if (fragment) {
      commands_.beginRenderPass({*renderPass_, *framebuffer_, {{}, {test.invocations, 1}}},
                                vk::SubpassContents::eInline);
      commands_.draw(3, 1, 0, 0);
      commands_.endRenderPass();
    } else {
      commands_.dispatch(test.workgroups(), 1, 1);
    }
    commands_.pipelineBarrier(
        vk::PipelineStageFlagBits::eAllCommands, vk::PipelineStageFlagBits::eHost, {},
        vk::MemoryBarrier(vk::AccessFlagBits::eShaderWrite, vk::AccessFlagBits::eHostRead), {}, {});
    commands_.end();
    const vk::Queue queue = device_.getQueue(gpu_.queueFamily, 0);
    queue.submit(vk::SubmitInfo({}, {}, commands_));
    queue.waitIdle();
    device_.resetCommandPool(*commandPool_);
    return {trace.begin(), trace.end()};
  }

  VulkanDevice gpu_;
  vk::Device device_;
  bool compileOnly_ = driverPretends();
  vk::UniqueDescriptorSetLayout setLayout_;
  vk::UniquePipelineLayout layout_;
  vk::UniqueRenderPass renderPass_;
  vk::UniqueShaderModule vertexShader_;
  vk::UniqueFramebuffer framebuffer_;
  vk::UniqueDescriptorPool descriptorPool_;
  vk::DescriptorSet set_;
  vk::UniqueCommandPool commandPool_;
  vk::CommandBuffer commands_;
  std::array<Buffer, 2> buffers_;
};

}  // namespace

std::unique_ptr<Target> makeVulkanRunner(std::uint32_t device,
                                         const std::function<void(std::uint32_t)>& onDevices) {
  VulkanInstance instance;
  onDevices(static_cast<std::uint32_t>(instance.devices.size()));
  return std::make_unique<VulkanRunner>(std::move(instance), device);
}

}  // namespace cfgsmith
