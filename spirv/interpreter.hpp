#pragma once

#include "harness/targets/target.hpp"

namespace cfgsmith {

// Runs a test's module, or what a tool has made of it, by interpreting the SPIR-V itself. It knows
// the integer and control-flow instructions, and runs invocations one at a time; anything else is
// Skipped. The module must be valid.
Outcome interpretModule(const Test& test);

}  // namespace cfgsmith
