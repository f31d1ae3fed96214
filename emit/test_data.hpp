// It includes only the standard library in the end, as cfgsmith-runner is built with nothing else.
#pragma once

#include "emit/program/features.hpp"
#include "spirv/module.hpp"

namespace cfgsmith {

// With `images`, binding 2 is an R32_UINT storage image that starts as zeros. It has a column for
// each invocation, and this many rows.
inline constexpr std::uint32_t kImageRows = 4;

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
  Words expected;  // Binding 1, which starts full of `filler`, and then any stage outputs.

  // For drivers' limits: at worst, how deeply branches nest once exits are turned into conditions.
  std::uint32_t nesting = 0;
  // Whether it ends even when a miscompiled branch takes it off its path.
  bool alwaysEnds = false;
  // In blocks, if it is hashed. Otherwise the stride tells.
  std::uint32_t longestPath = 0;

  [[nodiscard]] ShaderStage stage() const { return features.stage(); }
  // The word that each invocation leaves at location 0, or 0 if it is discarded.
  [[nodiscard]] std::uint32_t stageOutputs() const {
    return features.has(Feature::StageOutputs) ? invocations : 0;
  }
  [[nodiscard]] std::size_t traceWords() const { return expected.size() - stageOutputs(); }
  [[nodiscard]] std::uint32_t workgroups() const { return invocations / workgroupSize; }
};

}  // namespace cfgsmith
