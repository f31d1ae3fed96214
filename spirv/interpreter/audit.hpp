// Watches a run closely enough to say whether every driver must give its result.
#pragma once

#include <array>
#include <map>

#include "spirv/interpreter/interpreter.hpp"

namespace cfgsmith {

// Instructions are counted from the module's first.
struct Audit {
  struct Write {
    std::uint32_t instruction;
    std::uint32_t invocation;
  };

  // A Misbehaviour also if invocations race, or if an undefined or rounded value decides a branch,
  // an address or the result.
  Interpretation result;
  // Invocations wait for each other where SPIR-V does not promise that they have reconverged.
  bool waitsAfterDiverging = false;
  std::uint32_t workgroupSize = 0;  // 0 outside compute shaders.
  std::uint32_t longestPath = 0;    // The most branches and calls of one invocation.
  // Up to the last word that was used: of the input, and of the output or each own buffer.
  std::size_t inputWords = 0;
  std::array<std::size_t, kMostOwnBuffers> outputWords{};
  std::map<std::size_t, Write> lastWrites;          // By word of the output.
  std::vector<bool> wasExecuted;                    // Not set for phis' edges and terminators.
  std::map<std::uint32_t, std::uint64_t> constant;  // The scalars that had one value only, by id.
};

// Slower than `interpret`. A fragment shader always gets its helper invocations.
Audit audit(const Words& module, const Dispatch& dispatch);

}  // namespace cfgsmith
