#pragma once

#include "harness/filing/inquiry.hpp"

namespace cfgsmith {

// Adds the test as GLSL, if spirv-cross can translate it, marked by whether that still fails.
void addGlsl(Inquiry& inquiry);

}  // namespace cfgsmith
