#pragma once

#include <memory>

#include "runner/target.hpp"

namespace cfgsmith {

// Runs tests on the loader's device with this index. Throws an InputError if there is none.
std::unique_ptr<Target> makeVulkanRunner(std::uint32_t device, bool compileOnly);

}  // namespace cfgsmith
