#include "runner/vulkan_device.hpp"

#include "support/error.hpp"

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

bool hasBallots(vk::PhysicalDevice physical) {
  const auto subgroups =
      physical.getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceSubgroupProperties>()
          .get<vk::PhysicalDeviceSubgroupProperties>();
  const auto needed =
      vk::SubgroupFeatureFlagBits::eBallot | vk::SubgroupFeatureFlagBits::eArithmetic;
  return (subgroups.supportedOperations & needed) == needed;
}

}  // namespace

VulkanDevice::VulkanDevice(std::uint32_t index) {
  const std::uint32_t requested = std::min(vk::enumerateInstanceVersion(), VK_API_VERSION_1_3);
  std::vector<vk::PhysicalDevice> devices;
  try {
    const vk::ApplicationInfo application("cfgsmith", 0, nullptr, 0, requested);
    instance = vk::createInstanceUnique({{}, &application});
    devices = instance->enumeratePhysicalDevices();
  } catch (const vk::SystemError& error) {
    throw InputError("no Vulkan driver could be loaded ({})", error.what());
  }
  deviceCount = static_cast<std::uint32_t>(devices.size());
  if (index >= deviceCount)
    throw InputError("there is no Vulkan device {}; the driver offers {}", index, deviceCount);
  physical = devices[index];
  properties = physical.getProperties();
  apiMinor_ = VK_API_VERSION_MINOR(std::min(requested, properties.apiVersion));
  version = fmt::format("{}, driver {:#x}", properties.deviceName.data(), properties.driverVersion);
  if (apiMinor_ >= 2) {
    const auto driver =
        physical.getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceDriverProperties>()
            .get<vk::PhysicalDeviceDriverProperties>();
    if (driver.driverInfo[0] != '\0')
      version = fmt::format("{}, {}", properties.deviceName.data(), driver.driverInfo.data());
  }
  capabilities.newestSpirv = newestSpirvFor(apiMinor_);
  createDevice();
}

void VulkanDevice::createDevice() {
  const auto families = physical.getQueueFamilyProperties();
  const auto familyWith = [&](vk::QueueFlags wanted) {
    return std::ranges::find_if(
        families, [&](const auto& family) { return (family.queueFlags & wanted) == wanted; });
  };
  auto family = familyWith(vk::QueueFlagBits::eCompute | vk::QueueFlagBits::eGraphics);
  const bool draws = family != families.end();
  if (!draws) family = familyWith(vk::QueueFlagBits::eCompute);
  if (family == families.end()) throw InputError("the device has no compute queue");
  queueFamily = static_cast<std::uint32_t>(family - families.begin());

  vk::PhysicalDeviceFeatures core;
  core.shaderInt64 = physical.getFeatures().shaderInt64;
  core.fragmentStoresAndAtomics = physical.getFeatures().fragmentStoresAndAtomics;
  capabilities.lacks.set(Feature::WideLiterals, core.shaderInt64 == VK_FALSE);
  capabilities.lacks.set(Feature::Fragment, core.fragmentStoresAndAtomics == VK_FALSE || !draws);

  const auto offered = physical.enumerateDeviceExtensionProperties();
  std::vector<const char*> enabled;
  std::array<OneFeature, kExtensions.size()> structures{};
  void* chain = nullptr;
  for (const Extension& extension : kExtensions) {
    OneFeature& structure = structures[enabled.size()] = {extension.structureType};
    const auto isIt = [&](const auto& other) {
      return std::string_view(other.extensionName.data()) == extension.name;
    };
    if (apiMinor_ >= 1 && std::ranges::any_of(offered, isIt)) {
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
  const float priority = 1;
  const vk::DeviceQueueCreateInfo queue({}, queueFamily, 1, &priority);
  device = physical.createDeviceUnique({{}, queue, {}, enabled, &core, chain});
}

}  // namespace cfgsmith
