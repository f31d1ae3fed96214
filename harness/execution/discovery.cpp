#include "harness/execution/discovery.hpp"

#include "support/error.hpp"

namespace cfgsmith {

std::vector<TargetInfo> openTargets(const std::vector<std::string>& names,
                                    const WorkerSetup& setup) {
  std::vector<TargetInfo> targets;
  const auto open = [&](const std::string& name) {
    const auto known = std::ranges::find(targets, name, &TargetInfo::name);
    return known != targets.end()
               ? known->description
               : targets.emplace_back(TargetInfo{name, Worker(name, setup).description()})
                     .description;
  };
  for (const std::string& given : names) {
    const std::string name = normalisedTarget(given);
    const std::uint32_t devices = open(name).devices;
    const bool namesDevice = name.rfind('#') != std::string::npos &&
                             name.rfind('#') == name.find_last_not_of("0123456789");
    for (std::uint32_t device = 1; device < devices && !namesDevice && familyOf(name) == "vulkan";
         ++device) {
      open(fmt::format("{}#{}", name, device));
    }
  }
  return targets;
}

std::vector<TargetInfo> tryTarget(const std::string& name, const WorkerSetup& setup) {
  try {
    return openTargets({name}, setup);
  } catch (const InputError&) {
    return {};
  }
}

std::vector<TargetInfo> discoverDrivers(const WorkerSetup& setup) {
  std::vector<TargetInfo> drivers = tryTarget("vulkan", setup);
  // Chromium ships SwiftShader without telling the loader. A user who chose drivers gets only
  // those.
  if (std::getenv("VK_DRIVER_FILES") == nullptr && std::getenv("VK_ICD_FILENAMES") == nullptr) {
    std::ranges::move(tryTarget("vulkan:/usr/lib/chromium/vk_swiftshader_icd.json", setup),
                      std::back_inserter(drivers));
  }
  return drivers;
}

std::vector<TargetInfo> discoverTargets(const WorkerSetup& setup) {
  std::vector<TargetInfo> targets = openTargets({"spirv-val"}, setup);
  for (const auto& found : {discoverDrivers(setup), tryTarget("spirv-opt", setup),
                            tryTarget("spirv-cross", setup), tryTarget("naga", setup)}) {
    targets.insert(targets.end(), found.begin(), found.end());
  }
  return targets;
}

}  // namespace cfgsmith
