#pragma once

#include "emit/test.hpp"

namespace cfgsmith {

// Amber cannot turn on the device features that these need. It knows the name of the one for
// pointers, but leaves it off.
inline const Features kBeyondAmber{Feature::Ballots, Feature::Demote, Feature::Terminate,
                                   Feature::PointerPhis};
// The CTS turns on all that a device has, but has no requirement for subgroup arithmetic.
inline const Features kBeyondCts{Feature::Ballots, Feature::SubgroupOperations};
// These need more than Vulkan 1.0 and common features, so a script has them only if they are named.
inline const Features kOnlyOnRequest{Feature::SubgroupOperations, Feature::PointerPhis,
                                     Feature::DebugInfo};
inline bool amberCanExpress(const Test& test) {
  return test.features.without(kBeyondAmber) == test.features;
}

// The fragment shader of a vertex test with stage outputs, as scripts have it.
extern const std::string_view kForwardingShader;

// The names that DEVICE_FEATURE and DEVICE_EXTENSION lines use.
std::vector<std::string_view> amberFeatures(const Test& test);
std::vector<std::string_view> amberExtensions(const Test& test);

// A self-checking AmberScript test. Each line of `note` becomes a comment at the top.
// Throws an InputError if the test has a feature that is `beyond` whatever is to run it.
std::string toAmber(const Test& test, std::string_view note = {},
                    const Features& beyond = kBeyondAmber);

}  // namespace cfgsmith
