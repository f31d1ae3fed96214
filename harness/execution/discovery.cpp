#include "harness/execution/discovery.hpp"

#include <fstream>
#include <map>

#include "harness/execution/remote_worker.hpp"
#include "harness/targets/target.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"

namespace cfgsmith {
namespace {

// A mistyped command must fail at once, so a link that has never worked gets only a few tries.
Description describeRemote(const std::string& name, const WorkerSetup& setup,
                           const Deadline& stop) {
  constexpr int kTries = 3;
  constexpr Seconds kPause{0.3};
  const Deadline patience = stop.orAfter(kStartLimit / 4);
  SharedLink unused;
  RemoteWorker worker(name, setup, unused);
  for (int tries = 1;; ++tries) {
    try {
      return worker.description(stop);
    } catch (const InputError&) {
      if (tries == kTries || patience.passed()) throw;
    }
    std::this_thread::sleep_for(kPause);
  }
}

// Targets on this machine that name one device, as `vulkan` and `amber` may, share its resets.
void shareGates(std::vector<TargetInfo>& targets) {
  std::map<std::string, TargetInfo*> firstOnDevice;
  for (TargetInfo& target : targets) {
    if (!target.description.hardware || isShellCommand(target.name)) continue;
    const std::string& version = target.description.version;
    const TargetInfo& first =
        *firstOnDevice.emplace(version.substr(0, version.find(',')), &target).first->second;
    // One driver's devices are apart, whatever they are called.
    if (familyOf(first.name) != familyOf(target.name)) target.gate = first.gate;
  }
}

}  // namespace

std::vector<TargetInfo> openTargets(const std::vector<std::string>& names, const WorkerSetup& setup,
                                    const Deadline& stop) {
  std::ranges::for_each(names, requireKnownFamily);
  std::vector<TargetInfo> targets;
  std::map<std::string, std::uint32_t> devices;
  const auto open = [&](const std::string& name) {
    if (!devices.emplace(name, 0).second) return;
    TargetInfo& target = targets.emplace_back(TargetInfo{name, {.version = "not started"}, true});
    std::optional<Worker> worker;
    try {
      target.description = isRemote(name) ? describeRemote(name, setup, stop)
                                          : worker.emplace(name, setup).description(stop);
    } catch (const InputError& error) {
      target.health->retire(fmt::format("it could not be started: {}", error.what()));
    }
    if (worker) devices[name] = worker->devices();
  };
  for (const std::string& given : names) {
    const std::string name = normalisedTarget(given);
    open(name);
    for (std::uint32_t device = 1; device < devices[name] && namesAllDevices(name); ++device)
      open(fmt::format("{}#{}", name, device));
  }
  shareGates(targets);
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
