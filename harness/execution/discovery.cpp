#include "harness/execution/discovery.hpp"

#include <fstream>

#include "harness/targets/target.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"

namespace cfgsmith {

std::vector<TargetInfo> openTargets(const std::vector<std::string>& names, const WorkerSetup& setup,
                                    const Deadline& stop) {
  std::ranges::for_each(names, requireKnownFamily);
  std::vector<TargetInfo> targets;
  const auto open = [&](const std::string& name) {
    const auto known = std::ranges::find(targets, name, &TargetInfo::name);
    if (known != targets.end()) return known->description;
    TargetInfo& target = targets.emplace_back(TargetInfo{name, {.version = "not started"}, true});
    try {
      target.description = Worker(name, setup).description(stop);
    } catch (const InputError& error) {
      target.health->retire(fmt::format("it could not be started: {}", error.what()));
    }
    return target.description;
  };
  for (const std::string& given : names) {
    const std::string name = normalisedTarget(given);
    const std::uint32_t devices = open(name).devices;
    for (std::uint32_t device = 1; device < devices && namesAllDevices(name); ++device)
      open(fmt::format("{}#{}", name, device));
  }
  return targets;
}

std::vector<TargetInfo> tryTarget(const std::string& name, const WorkerSetup& setup,
                                  const Deadline& stop) {
  std::vector<TargetInfo> targets = openTargets({name}, setup, stop);
  std::erase_if(targets, [](const TargetInfo& target) { return target.health->isRetired(); });
  for (TargetInfo& target : targets) target.named = false;
  return targets;
}

std::vector<TargetInfo> discoverDrivers(const WorkerSetup& setup, const Deadline& stop) {
  std::vector<TargetInfo> drivers = tryTarget("vulkan", setup, stop);
  // Chromium ships SwiftShader without telling the loader. A user who chose drivers gets only
  // those.
  if (std::getenv("VK_DRIVER_FILES") == nullptr && std::getenv("VK_ICD_FILENAMES") == nullptr) {
    std::ranges::move(tryTarget("vulkan:/usr/lib/chromium/vk_swiftshader_icd.json", setup, stop),
                      std::back_inserter(drivers));
  }
  return drivers;
}

std::vector<TargetInfo> discoverTargets(const WorkerSetup& setup, const Deadline& stop) {
  std::vector<TargetInfo> targets = openTargets({"spirv-val"}, setup, stop);
  targets.front().named = false;
  std::ranges::move(discoverDrivers(setup, stop), std::back_inserter(targets));
  for (const char* tool : {"spirv-opt", "spirv-cross", "naga"})
    std::ranges::move(tryTarget(tool, setup, stop), std::back_inserter(targets));
  return targets;
}

bool isPinnedByBuild(const TargetInfo& target) {
  return !isShellCommand(target.name) &&
         std::ranges::none_of(filesOfTarget(target.name), [](const std::filesystem::path& path) {
           return std::ifstream(path).peek() == '#';
         });
}

std::string buildOf(const TargetInfo& target) {
  std::uint64_t hash = hashOf(target.description.version);
  std::string chunk(1 << 20, '\0');
  for (const std::filesystem::path& path : filesOfTarget(target.name)) {
    std::ifstream file(path, std::ios::binary);
    while (file.read(chunk.data(), std::ssize(chunk)).gcount() > 0)
      hash = Random(hash, hashOf({chunk.data(), static_cast<std::size_t>(file.gcount())})).next();
  }
  return fmt::format("{:016x}", hash);
}

}  // namespace cfgsmith
