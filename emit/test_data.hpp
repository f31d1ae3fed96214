// It includes only the standard library in the end, as cfgsmith-runner is built with nothing else.
#pragma once

#include "emit/program/features.hpp"
#include "spirv/module.hpp"

namespace cfgsmith {

// All that it takes to run a test and judge the result, with no program behind it.
struct Test {
  Words module;
  Features features;              // Some need support from the device.
  std::uint32_t invocations = 0;  // 0 if no path terminates, so that it may only be compiled.
  std::uint32_t workgroupSize = 1;
  std::uint32_t stride = 1;
  Words specialization;  // By SpecId.
  Words input;           // Binding 0.
  std::uint32_t filler = 0;
  Words expected;  // Binding 1, which starts full of `filler`.

  // For drivers' limits: at worst, how deeply branches nest once exits are turned into conditions.
  std::uint32_t nesting = 0;
  // Whether it ends even when a miscompiled branch takes it off its path.
  bool alwaysEnds = false;

  [[nodiscard]] std::uint32_t workgroups() const { return invocations / workgroupSize; }
};

}  // namespace cfgsmith
