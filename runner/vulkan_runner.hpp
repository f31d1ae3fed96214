#pragma once

#include <memory>

#include "runner/target.hpp"

namespace cfgsmith {

// Runs tests on the loader's device with this index, and first tells `onDevices` how many there
// are. Throws a std::runtime_error if it cannot be opened.
std::unique_ptr<Target> makeVulkanRunner(std::uint32_t device,
                                         const std::function<void(std::uint32_t)>& onDevices);

}  // namespace cfgsmith
