#pragma once

#include "emit/test.hpp"

namespace cfgsmith {

// Amber cannot turn on the device features that these need. It knows the name of the one for
// pointers, but leaves it off.
inline const Features kBeyondAmber{Feature::Ballots, Feature::Demote, Feature::Terminate,
                                   Feature::PointerPhis};
// Drivers compile these with their extensions alone, so Amber runs them once its layers are off.
inline const Features kOnlyWithoutLayers{Feature::Demote, Feature::Terminate};
// That is good enough to show a finding.
inline const Features kBeyondFindingScripts = kBeyondAmber.without(kOnlyWithoutLayers);
// The CTS turns on all that a device has, but has no requirement for subgroup arithmetic.
inline const Features kBeyondCts{Feature::Ballots, Feature::SubgroupOperations};
// These need more than Vulkan 1.0 and common features, so a script has them only if they are named.
inline const Features kOnlyOnRequest{Feature::SubgroupOperations, Feature::PointerPhis,
                                     Feature::DebugInfo};
// Whether a finding with this test can have a script.
inline bool amberCanExpress(const Test& test) {
  return !test.needsOtherPipeline && !test.features.meets(kBeyondFindingScripts);
}

// The fragment shader of a vertex test with stage outputs, as scripts have it.
extern const std::string_view kForwardingShader;

// The names that DEVICE_FEATURE and DEVICE_EXTENSION lines use.
std::vector<std::string_view> amberFeatures(const Test& test);
std::vector<std::string_view> amberExtensions(const Test& test);

// The options that Amber needs for the test's script, such as `-v 1.1`, word by word.
std::vector<std::string> amberOptions(const Test& test);

// A self-checking AmberScript test. Each line of `note` becomes a comment at the top. Amber's own
// spirv-opt puts the shader through `passes`. Throws an InputError if the test has a feature that
// is `beyond` whatever is to run it.
std::string toAmber(const Test& test, std::string_view note = {},
                    const Features& beyond = kBeyondAmber,
                    const std::vector<std::string>& passes = {});

}  // namespace cfgsmith
