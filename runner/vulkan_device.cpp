#include "runner/vulkan_device.hpp"

#include <sstream>
#include <utility>

namespace cfgsmith {
namespace {

// The three extensions' feature structures have one shape. The last is newer than Debian 12's
// headers.
struct OneFeature {
  std::int32_t type;
  void* next = nullptr;
  VkBool32 supported = VK_FALSE;
};

struct Extension {
  Feature feature;
  const char* name;
  std::int32_t structureType;
};

constexpr std::array kExtensions{
    Extension{Feature::Demote, "VK_EXT_shader_demote_to_helper_invocation",
              VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_DEMOTE_TO_HELPER_INVOCATION_FEATURES},
    Extension{Feature::Terminate, "VK_KHR_shader_terminate_invocation",
              VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_TERMINATE_INVOCATION_FEATURES},
    Extension{Feature::Ballots, "VK_KHR_shader_maximal_reconvergence", 1000434000}};

constexpr std::array<SpirvVersion, 4> kNewestSpirvByVulkan{{{0}, {3}, {5}, {6}}};

// Part of Vulkan 1.3.
constexpr const char* kNonSemanticInfo = "VK_KHR_shader_non_semantic_info";
// A device that offers it may be used only with it.
constexpr const char* kPortabilitySubset = "VK_KHR_portability_subset";

vk::ShaderStageFlags stagesWith(vk::SubgroupFeatureFlags operations, vk::PhysicalDevice physical) {
  const auto subgroups =
      physical.getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceSubgroupProperties>()
          .get<vk::PhysicalDeviceSubgroupProperties>();
  return (subgroups.supportedOperations & operations) == operations ? subgroups.supportedStages
                                                                    : vk::ShaderStageFlags();
}

bool hasBallots(vk::PhysicalDevice physical) {
  using enum vk::SubgroupFeatureFlagBits;
  return static_cast<bool>(stagesWith(eBallot | eArithmetic, physical));
}

}  // namespace

VulkanDevice::VulkanDevice(VulkanInstance opened, std::uint32_t index)
    : instance(std::move(opened)) {
  if (index >= instance.devices.size()) {
    throw std::runtime_error("there is no Vulkan device " + std::to_string(index) +
                             "; the driver offers " + std::to_string(instance.devices.size()));
  }
  physical = instance.devices[index];
  properties = physical.getProperties();
  apiMinor_ = VK_API_VERSION_MINOR(std::min(instance.apiVersion, properties.apiVersion));
  const std::string name = properties.deviceName.data();
  std::ostringstream number;
  number << std::hex << properties.driverVersion;
  version = name + ", driver 0x" + number.str();
  if (apiMinor_ >= 2) {
    const auto driver =
        physical.getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceDriverProperties>()
            .get<vk::PhysicalDeviceDriverProperties>();
    if (driver.driverInfo[0] != '\0') version = name + ", " + driver.driverInfo.data();
  }
  capabilities.newestSpirv = kNewestSpirvByVulkan.at(apiMinor_);
  // SwiftShader starts a pipeline cheaply, and its inliner is quadratic.
  capabilities.packBlocks = kUsualPackBlocks / (name.starts_with("SwiftShader") ? 4 : 1);
  using enum vk::SubgroupFeatureFlagBits;
  if (apiMinor_ >= 1) subgroupStages = stagesWith(eBasic | eVote | eBallot | eArithmetic, physical);
  capabilities.lacks.set(Feature::SubgroupOperations, !subgroupStages);
  chooseQueueFamily();
  createDevice();
}

void VulkanDevice::chooseQueueFamily() {
  const auto families = physical.getQueueFamilyProperties();
  const auto familyWith = [&](vk::QueueFlags wanted) {
    return std::ranges::find_if(
        families, [&](const auto& family) { return (family.queueFlags & wanted) == wanted; });
  };
  auto family = familyWith(vk::QueueFlagBits::eCompute | vk::QueueFlagBits::eGraphics);
  draws = family != families.end();
  if (!draws) family = familyWith(vk::QueueFlagBits::eCompute);
  if (family == families.end()) throw std::runtime_error("the device has no compute queue");
  queueFamily = static_cast<std::uint32_t>(family - families.begin());
}

vk::PhysicalDeviceFeatures VulkanDevice::chooseCoreFeatures() {
  const vk::PhysicalDeviceFeatures offered = physical.getFeatures();
  vk::PhysicalDeviceFeatures core;
  // A miscompiled index must not fault a real device. In software it would only hide crashes.
  if (properties.deviceType != vk::PhysicalDeviceType::eCpu)
    core.robustBufferAccess = offered.robustBufferAccess;
  core.shaderInt16 = offered.shaderInt16;
  core.shaderInt64 = offered.shaderInt64;
  core.vertexPipelineStoresAndAtomics = offered.vertexPipelineStoresAndAtomics;
  core.fragmentStoresAndAtomics = offered.fragmentStoresAndAtomics;
  Features& lacks = capabilities.lacks;
  lacks.set(Feature::Int16, core.shaderInt16 == VK_FALSE);
  lacks.set(Feature::Int64, core.shaderInt64 == VK_FALSE);
  lacks.set(Feature::WideLiterals, core.shaderInt64 == VK_FALSE);
  lacks.set(Feature::Vertex, core.vertexPipelineStoresAndAtomics == VK_FALSE || !draws);
  lacks.set(Feature::Fragment, core.fragmentStoresAndAtomics == VK_FALSE || !draws);
  return core;
}

void VulkanDevice::createDevice() {
  const vk::PhysicalDeviceFeatures core = chooseCoreFeatures();
  const auto offered = physical.enumerateDeviceExtensionProperties();
  std::vector<const char*> enabled;
  std::array<OneFeature, kExtensions.size()> structures{};
  void* chain = nullptr;
  for (const Extension& extension : kExtensions) {
    OneFeature& structure = structures[enabled.size()] = {extension.structureType};
    if (apiMinor_ >= 1 && offers(offered, extension.name)) {
      vk::PhysicalDeviceFeatures2 query({}, &structure);
      physical.getFeatures2(&query);
    }
    const bool usable = structure.supported == VK_TRUE &&
                        (extension.feature != Feature::Ballots || hasBallots(physical));
    capabilities.lacks.set(extension.feature, !usable);
    if (!usable) continue;
    enabled.push_back(extension.name);
    structure.next = std::exchange(chain, &structure);
  }
  vk::PhysicalDeviceVariablePointersFeatures pointers;
  if (apiMinor_ >= 1) {
    vk::PhysicalDeviceFeatures2 query({}, &pointers);
    physical.getFeatures2(&query);
    pointers.variablePointers = VK_FALSE;
    pointers.pNext = std::exchange(chain, &pointers);
  }
  capabilities.lacks.set(Feature::PointerPhis, pointers.variablePointersStorageBuffer == VK_FALSE);
  const bool offersDebugInfo = offers(offered, kNonSemanticInfo);
  if (offersDebugInfo) enabled.push_back(kNonSemanticInfo);
  capabilities.lacks.set(Feature::DebugInfo, !offersDebugInfo && apiMinor_ < 3);
  if (offers(offered, kPortabilitySubset)) enabled.push_back(kPortabilitySubset);
  const float priority = 1;
  const vk::DeviceQueueCreateInfo queue({}, queueFamily, 1, &priority);
  device = physical.createDeviceUnique({{}, queue, {}, enabled, &core, chain});
  VULKAN_HPP_DEFAULT_DISPATCHER.init(*device);
}

}  // namespace cfgsmith
