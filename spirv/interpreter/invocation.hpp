// Executes the steps that one invocation takes alone.
#pragma once

#include "spirv/interpreter/executable.hpp"

namespace cfgsmith::interpreter {

// By Space. Each invocation supplies its own.
using Memory = std::array<std::span<Cell>, kSpaces>;

class Auditor;

struct Invocation {
  std::span<Cell> cells;
  std::uint32_t next = 0;
  std::size_t jumpsLeft = 0;
  Auditor* auditor = nullptr;
  std::uint32_t member = 0;  // Its number with the auditor.
};

// Until it ends, or must wait for others at its next step; returns whether it waits. Throws
// Misbehaviour or Unsupported.
bool advance(const Executable& executable, Invocation& invocation, Memory& memory);

}  // namespace cfgsmith::interpreter
