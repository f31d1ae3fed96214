// Runs a module as the SPIR-V specification describes, with no regard to how it was made.
#pragma once

#include <variant>

#include "spirv/module.hpp"

namespace cfgsmith {

inline constexpr std::size_t kMostOwnBuffers = 16;

// One run of a module that reads the buffer at binding 0 and writes the one at binding 1. A vertex
// shader draws points, and a fragment shader covers one row of pixels.
struct Dispatch {
  std::uint32_t invocations = 0;
  std::span<const std::uint32_t> specialization;  // By SpecId.
  std::span<const std::uint32_t> input;
  Words output;                   // What it holds at the start.
  std::uint32_t longestPath = 0;  // In blocks. Going far beyond it counts as never ending.
  std::uint32_t imageRows = 0;    // Binding 2 is an image of zeros, with a column per invocation.
  // Whether the result goes on with what each invocation left at location 0, or 0 if discarded.
  bool stageOutputs = false;
  // If there are any, they are the module's only buffers, and lie one after another in `output`.
  struct Buffer {
    std::uint32_t set, binding;
    std::size_t words;
  };
  std::vector<Buffer> ownBuffers;

  // No result may depend on these.
  std::uint64_t undefined = 0xbad0bad1;  // What an undefined value reads as.
  bool backwards = false;                // Later invocations run first.
  std::uint32_t subgroupSize = 32;       // A power of two, from 4 to 32.
};

// The module does what SPIR-V gives no meaning to, so a driver may do anything.
struct Misbehaviour {
  const char* how;
  bool isOnlyRounding = false;  // In which case drivers differ, but not at will.
};

// The interpreter lacks matrices, sampling, inexact functions and most extensions.
struct Unsupported {
  std::uint32_t op;
};

using Interpretation = std::variant<Words, Misbehaviour, Unsupported>;

// Returns the output buffer. The module must be valid. Each invocation runs alone for as long as it
// can, so that a missing barrier shows. Subgroups reconverge maximally.
Interpretation interpret(const Words& module, const Dispatch& dispatch);

}  // namespace cfgsmith
