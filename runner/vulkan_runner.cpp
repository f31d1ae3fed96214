// Decides how much of a test a device is given, and what its answer means.
#include "runner/vulkan_runner.hpp"

#include <cstdlib>
#include <cstring>

#include "runner/vulkan_executor.hpp"

namespace cfgsmith {
namespace {

using enum Outcome::Status;

// With either of these, a Mesa driver pretends to have a device and runs nothing.
bool driverPretends() {
  const char* const preloaded = std::getenv("LD_PRELOAD");
  return std::getenv("RADV_FORCE_FAMILY") != nullptr ||
         (preloaded != nullptr && std::strstr(preloaded, "noop_drm_shim") != nullptr);
}

bool hasRoomForOwnBuffers(const Test& test, const vk::PhysicalDeviceLimits& limits) {
  std::size_t uniform = 0;
  for (const OwnBuffer& buffer : test.ownBuffers) {
    if (buffer.set >= limits.maxBoundDescriptorSets) return false;
    if (buffer.isUniform && 4 * buffer.start.size() > limits.maxUniformBufferRange) return false;
    if (buffer.isUniform) ++uniform;
  }
  return uniform <= limits.maxPerStageDescriptorUniformBuffers &&
         test.ownBuffers.size() - uniform <= limits.maxPerStageDescriptorStorageBuffers;
}

bool hasRoomForWorkgroups(const Test& test, const vk::PhysicalDeviceLimits& limits) {
  return test.workgroupSize <= limits.maxComputeWorkGroupInvocations &&
         test.workgroups() <= limits.maxComputeWorkGroupCount[0];
}

class VulkanRunner : public Target {
 public:
  VulkanRunner(VulkanInstance instance, std::uint32_t index)
      : gpu_(std::move(instance), index), pipelines_(gpu_) {
    if (!driverPretends()) executor_ = std::make_unique<VulkanExecutor>(gpu_, pipelines_);
  }

 private:
  [[nodiscard]] bool isHardware() const {
    return executor_ && gpu_.properties.deviceType != vk::PhysicalDeviceType::eCpu;
  }

  [[nodiscard]] Description describe() const override {
    return {executor_ ? TargetRole::Executor : TargetRole::Compiler, gpu_.version,
            gpu_.capabilities, isHardware()};
  }

  Outcome run(const Job& job) override {
    const Test& test = job.test;
    if (4 * std::max(test.input.size(), test.expected.size()) >
        gpu_.properties.limits.maxStorageBufferRange)
      return {Skipped, "buffer size"};
    if (!hasRoomForOwnBuffers(test, gpu_.properties.limits)) return {Skipped, "its buffers"};
    const bool computes = test.stage() == ShaderStage::Compute;
    if (computes && !hasRoomForWorkgroups(test, gpu_.properties.limits))
      return {Skipped, "its workgroups"};
    if ((!computes || test.features.has(Feature::Images)) && test.invocations > kWidestImage)
      return {Skipped, "image size"};
    // Capabilities cannot say that a device has a feature in only some stages.
    if (test.features.has(Feature::SubgroupOperations) &&
        !(gpu_.subgroupStages & flagOf(test.stage())))
      return {Skipped, "subgroup-operations"};
    // llvmpipe silently ignores control flow nested past its limit.
    const bool tooDeep = test.nesting > kDeepestSafeNesting && gpu_.version.starts_with("llvmpipe");
    // A miscompiled branch could lead into an endless loop, and so reset a real device.
    const bool mayNotEnd = isHardware() && !test.alwaysEnds;
    try {
      announce({"compiling"});
      const vk::UniquePipeline pipeline = pipelines_.compile(test);
      // Software drivers finish compiling at the first dispatch, even one of no workgroups.
      const bool dispatchesNothing = test.invocations == 0 && computes;
      if (dispatchesNothing && executor_ && !isHardware()) executor_->execute(test, *pipeline);
      if (!executor_ || test.invocations == 0 || tooDeep || mayNotEnd) return {OnlyCompiled};
      announce({"running", Stage::Actor::Device});
      return {.words = executor_->execute(test, *pipeline)};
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

  VulkanDevice gpu_;
  VulkanPipelines pipelines_;
  std::unique_ptr<VulkanExecutor> executor_;
};

}  // namespace

std::unique_ptr<Target> makeVulkanRunner(std::uint32_t device,
                                         const std::function<void(std::uint32_t)>& onDevices) {
  VulkanInstance instance;
  onDevices(static_cast<std::uint32_t>(instance.devices.size()));
  return std::make_unique<VulkanRunner>(std::move(instance), device);
}

}  // namespace cfgsmith
