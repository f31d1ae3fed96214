// A module decoded into steps on scalars. Nothing in a shader recurses, so every value, local
// variable and return address has a fixed slot among the cells of an invocation.
#pragma once

#include <array>

#include "spirv/interpreter/interpreter.hpp"
#include "spirv/interpreter/scalars.hpp"

namespace cfgsmith::interpreter {

inline constexpr std::uint32_t kLargestSubgroup = 32;  // A ballot fits its first component.

using Slot = std::uint32_t;
inline constexpr Slot kZeroSlot = 0;
inline constexpr Slot kOneSlot = 1;
inline constexpr Slot kHelperSlot = 2;  // 1 in a helper invocation, and once discarded.
inline constexpr Slot kLaneSlot = 3;    // The invocation's index in its subgroup.

// A pointer that is null, or has left its array, is in no space.
enum class Space : std::uint8_t { None, Own, Workgroup, Input, Image, Output };

// Each of a user's buffers is a space by itself, though all lie in the output.
constexpr Space ownBufferSpace(std::size_t index) {
  return static_cast<Space>(static_cast<std::size_t>(Space::Output) + index);
}
inline constexpr std::size_t kSpaces = static_cast<std::size_t>(ownBufferSpace(kMostOwnBuffers));

constexpr Cell pointerTo(Space space, std::size_t offset) {
  return static_cast<Cell>(space) << 32 | offset;
}

// With what each makes of a step's operands a, b, c and d. Those in capitals are not slots.
enum class Action : std::uint8_t {
  Copy,         // `count` cells from a.
  Compute,      // `operation` of all four.
  Index,        // Moves pointer a on by b elements of `count` cells, among C of them if C > 0.
  Load,         // `count` cells at pointer a.
  Store,        // `count` cells from b, at pointer a.
  Length,       // How many elements of `count` cells follow pointer a.
  Jump,         // To A.
  Branch,       // To B if a, or else to C.
  Switch,       // On a, among `count` cases from C on, or else to B.
  Call,         // Of A. The result is the call's own place.
  Return,       // To the step after a.
  End,          // Of the invocation.
  Unreachable,  // Misbehaves.
  Unsupported,  // Opcode A.
  // An invocation waits at the rest for those that execute them with it.
  Barrier,     // Of the workgroup.
  Rendezvous,  // A barrier of the subgroup.
  Scan,        // Of a by `operation`, from the identity b, as GroupOperation C, in clusters of D.
  Shuffle,     // a in lane b.
  Derivative,  // Of a, along the lane's bit B, in the row or column that the lane's bits C select.
};

struct Step {
  Action action;
  Slot result = 0;
  std::array<std::uint32_t, 4> operands{};
  std::uint32_t count = 1;
  std::uint8_t width = 64;  // Of the first operand, or of an index.
  std::uint8_t resultWidth = 64;
  Operation operation = nullptr;
};

struct SwitchCase {
  Cell literal;
  std::uint32_t target;
};

// A function, or a loop. The steps of a loop are adjacent, and only its back edge goes backwards.
struct Scope {
  static constexpr std::uint32_t kNone = ~0U;

  std::uint32_t parent;  // None for a function.
  std::uint32_t start;
  Slot slot;  // A function's return address, or a loop's iteration.
};

struct BuiltInInput {
  std::uint32_t builtIn;
  Slot slot;
};

// The instruction that a step is part of. A terminator's steps have only `merge`.
struct Origin {
  std::uint32_t instruction = 0;
  std::uint32_t op = 0;
  bool givesFloats = false;
  bool readsFloats = false;
  std::uint32_t merge = 0;  // The first step of its merge block, if it ends a header.
};

struct Executable {
  std::vector<Step> steps;  // An invocation starts at the first.
  std::vector<SwitchCase> cases;
  std::vector<Scope> scopes;
  std::vector<std::uint32_t> scopeOfStep;
  // Only for an audit: by step, and the ids of the functions' scalars.
  std::vector<Origin> origins;
  std::vector<std::pair<std::uint32_t, Slot>> scalars;

  // As they are at the start.
  std::vector<Cell> cells{0, 1, 0, 0};
  std::vector<Cell> workgroupMemory;

  std::vector<BuiltInInput> builtIns;
  Slot stageOutput = kZeroSlot;
  std::uint32_t workgroupSize = 0;  // 0 outside compute shaders.
  bool cooperates = false;          // Some step waits for other invocations.
  bool hasDerivatives = false;
  bool isFragment = false;
  std::uint32_t subgroupSize = 0;
  Cell undefined = 0;
};

// Throws Unsupported for a declaration. An instruction in a function does so once it is executed.
Executable decode(const Words& module, const Dispatch& dispatch, bool forAudit);

}  // namespace cfgsmith::interpreter
