#pragma once

#include "emit/test.hpp"

namespace cfgsmith {

// Amber cannot turn on the device features that these need.
inline const Features kBeyondAmber{Feature::Ballots, Feature::Demote, Feature::Terminate};
inline bool amberCanExpress(const Test& test) {
  return test.features.without(kBeyondAmber) == test.features;
}

// The names that DEVICE_FEATURE lines and the Vulkan CTS's index files use.
std::vector<std::string_view> amberFeatures(const Test& test);

// A self-checking AmberScript test. Each line of `note` becomes a comment at the top.
std::string toAmber(const Test& test, std::string_view note = {});

}  // namespace cfgsmith
