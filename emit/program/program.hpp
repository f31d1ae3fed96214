// A test program: graphs, what each block does, and what each invocation decides.
//
// An invocation owns one row of `stride` words in both buffers. Each block writes its code at the
// invocation's position in the trace, reads its decision from the same position, and moves on. The
// position stops at the row's last word, and the decision 0 always leads towards a return, so even
// a miscompiled test stays in bounds and ends.
#pragma once

#include "emit/program/recipe.hpp"
#include "model/traversal.hpp"
#include "spirv/module.hpp"

namespace cfgsmith {

// Where a branch's condition comes from.
enum class Decider : std::uint8_t { None, Steered, Uniform, Constant, SpecConstant, Counted };
enum class Ending : std::uint8_t { Return, Unreachable, Kill, Terminate };
enum class Storage : std::uint8_t { Variables, Phi, Buffer };

struct BlockPlan {
  Decider decider = Decider::None;
  absl::InlinedVector<std::uint32_t, 4> decisions;  // The word that picks each successor.
  std::uint32_t fixedSlot = 0;  // The successor always taken; for a counted loop, its exit.
  std::uint32_t trips = 0;      // A counted loop is left in this iteration, from 0.
  BlockId countedLoop = kNoBlock;
  std::uint32_t inputIndex = 0;  // Of its uniform word, or its specialisation constant.

  bool silent = false;  // It leaves no trace.
  bool updates = false;
  std::uint8_t rotation = 0;
  BlockId reuses = kNoBlock;                      // A dominator whose last x it adds to its own.
  absl::InlinedVector<std::uint32_t, 2> callees;  // Later functions, in the order of the calls.
  bool exchanges = false;                         // Through workgroup memory, between barriers.
  bool ballots = false;
  bool demotes = false;
  Ending ending = Ending::Return;

  std::uint32_t control =
      0;  // In all three kinds of mask, 1 asks for a transformation and 2 forbids it.
  std::array<std::uint32_t, 2> weights{};
  bool signedSelector = false;
  bool wideSelector = false;
  bool trivialPhi = false;  // It has phis even with one predecessor.

  [[nodiscard]] bool isFixed() const { return decider >= Decider::Uniform; }
};

struct Function {
  Graph graph;
  std::vector<BlockPlan> plans;
  Storage storage = Storage::Variables;
  std::uint32_t control = 0;
  std::uint32_t firstCode = 0;  // Block b's code is firstCode + b.
  BlockList layout;
  std::vector<BlockId> toReturn;  // Distances along the edges that can be taken; kNoBlock if none.

  // The edges that some invocation could take.
  [[nodiscard]] Adjacency openEdges() const;
};

struct Program {
  Features features;
  SpirvVersion version;
  std::vector<Function> functions;
  Words uniforms;
  Words specialization;  // By SpecId.

  std::vector<Choices> choices;  // One per invocation; empty if no path terminates.
  std::uint32_t workgroupSize = 1;
  std::uint32_t stride = 1;
  Words decisions;
  Words tangles;

  [[nodiscard]] std::uint32_t invocations() const {
    return static_cast<std::uint32_t>(choices.size());
  }
  [[nodiscard]] std::uint32_t rowWords() const { return std::max(invocations(), 1U) * stride; }
  [[nodiscard]] std::uint32_t registerCount() const {
    return features.has(Feature::Values) ? 4 : 1;
  }
  // With state in a buffer, the trace holds each invocation's registers after the rows.
  [[nodiscard]] std::uint32_t homeOffset(std::uint32_t which) const {
    return rowWords() + which * std::max(invocations(), 1U);
  }
  // After the rows, the input holds the uniforms and then each ballot's expected invocations.
  [[nodiscard]] std::uint32_t tangleOffset() const {
    return rowWords() + static_cast<std::uint32_t>(uniforms.size());
  }
};

// An invocation's state: its position, then x, y and z.
using Registers = std::array<std::uint32_t, 4>;
inline constexpr std::uint32_t kFirstY = 7;
inline constexpr std::uint32_t kFirstZ = 11;
// For each rotation, the registers that x, y and z come from.
inline constexpr std::array<std::array<std::uint8_t, 3>, 4> kRotations{
    {{1, 2, 3}, {2, 1, 3}, {2, 3, 1}, {1, 3, 2}}};

// A trace word is a block's code, with the low bits of x above it.
inline constexpr std::uint32_t kCodeBits = 20;

Program instrument(const Recipe& recipe);
// Fills in the choices, decisions and sizes, and what depends on the paths.
void planPaths(const Recipe& recipe, Program& program);

}  // namespace cfgsmith
