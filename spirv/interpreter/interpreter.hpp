#pragma once

#include <variant>

#include "spirv/module.hpp"

namespace cfgsmith {

// One run of a module that reads the buffer at binding 0 and writes the one at binding 1.
struct Dispatch {
  std::uint32_t invocations = 0;
  std::span<const std::uint32_t> specialization;  // By SpecId.
  std::span<const std::uint32_t> input;
  Words output;                          // What it holds at the start.
  std::uint32_t longestPath = 0;         // In blocks. Going far beyond it counts as never ending.
  std::uint64_t undefined = 0xbad0bad1;  // What an undefined value reads as.
};

// The module does what SPIR-V gives no meaning to, so a driver may do anything.
struct Misbehaviour {
  const char* how;
};

// The interpreter knows the integer and control-flow instructions, and no others.
struct Unsupported {
  std::uint32_t op;
};

using Interpretation = std::variant<Words, Misbehaviour, Unsupported>;

// Runs the invocations one at a time, and returns the output buffer. The module must be valid.
Interpretation interpret(const Words& module, const Dispatch& dispatch);

}  // namespace cfgsmith
