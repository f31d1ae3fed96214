#pragma once

#include "corpus/target_id.hpp"
#include "harness/execution/device_gate.hpp"
#include "harness/execution/health.hpp"
#include "harness/execution/worker.hpp"

namespace cfgsmith {

struct TargetInfo {
  std::string name;
  Description description;
  bool named = false;  // The user asked for it.
  std::shared_ptr<Health> health = std::make_shared<Health>();
  std::shared_ptr<DeviceGate> gate = std::make_shared<DeviceGate>();

  [[nodiscard]] TargetId id() const { return TargetId::of(name, description.version); }
  [[nodiscard]] bool isValidator() const { return description.role == TargetRole::Validator; }
};

// Starts each named target once. `vulkan[:ICD]` without a device's number stands for all its
// devices. One that cannot be set up is listed too, as retired. Throws an InputError if a kind of
// target is unknown.
std::vector<TargetInfo> openTargets(const std::vector<std::string>& names, const WorkerSetup& setup,
                                    const Deadline& stop = {});
// The same, less those that cannot be set up.
std::vector<TargetInfo> tryTarget(const std::string& name, const WorkerSetup& setup,
                                  const Deadline& stop = {});

// The linked validator, every Vulkan device, and the tools on the PATH.
std::vector<TargetInfo> discoverTargets(const WorkerSetup& setup, const Deadline& stop = {});
std::vector<TargetInfo> discoverDrivers(const WorkerSetup& setup, const Deadline& stop = {});

// It changes when the target is rebuilt, as far as its version and its files show.
std::string buildOf(const TargetInfo& target);
// Whether nothing else can change what it does, as the programs that a script starts can.
bool isPinnedByBuild(const TargetInfo& target);

inline constexpr std::string_view kHowToGetADriver =
    "No Vulkan driver was found. For one that needs no GPU, install lavapipe (Debian: apt install\n"
    "mesa-vulkan-drivers), or name one with --target vulkan:ICD.json.";

}  // namespace cfgsmith
