#pragma once

#include "harness/execution/worker.hpp"

namespace cfgsmith {

struct TargetInfo {
  std::string name;
  Description description;
};

// Starts each named target once. `vulkan[:ICD]` without a device's number stands for all its
// devices. Throws an InputError if one cannot be set up.
std::vector<TargetInfo> openTargets(const std::vector<std::string>& names,
                                    const WorkerSetup& setup);

// The linked validator, every Vulkan device, and the tools on the PATH.
std::vector<TargetInfo> discoverTargets(const WorkerSetup& setup);
std::vector<TargetInfo> discoverDrivers(const WorkerSetup& setup);
// Nothing if it cannot be set up.
std::vector<TargetInfo> tryTarget(const std::string& name, const WorkerSetup& setup);

inline constexpr std::string_view kHowToGetADriver =
    "No Vulkan driver was found. For one that needs no GPU, install lavapipe (Debian: apt install\n"
    "mesa-vulkan-drivers), or name one with --target vulkan:ICD.json.";

}  // namespace cfgsmith
