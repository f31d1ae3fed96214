// It includes only the standard library in the end, as cfgsmith-runner is built with nothing else.
#pragma once

#include "emit/program/features.hpp"
#include "spirv/module.hpp"

namespace cfgsmith {

// With `images`, binding 2 is an R32_UINT storage image that starts as zeros. It has a column for
// each invocation, and this many rows.
inline constexpr std::uint32_t kImageRows = 4;

// A buffer of a test that a user wrote.
struct OwnBuffer {
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  bool isUniform = false;
  Words start;  // Never empty.
};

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

  // A user wrote it, or its instructions were reduced, so its buffers have no rows and no trace.
  bool isFreeForm = false;
  // If there are any, the module has no others: `input` is empty, and `expected` is what they all
  // hold at the end, one after another.
  std::vector<OwnBuffer> ownBuffers;
  // It has resources or a stage that no pipeline of cfgsmith's provides, so no driver may have it.
  bool needsOtherPipeline = false;

  [[nodiscard]] ShaderStage stage() const { return features.stage(); }
  // The word that each invocation leaves at location 0, or 0 if it is discarded.
  [[nodiscard]] std::uint32_t stageOutputs() const {
    return features.has(Feature::StageOutputs) ? invocations : 0;
  }
  [[nodiscard]] std::size_t traceWords() const { return expected.size() - stageOutputs(); }
  [[nodiscard]] std::uint32_t workgroups() const { return invocations / workgroupSize; }
};

}  // namespace cfgsmith
