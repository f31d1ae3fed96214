// A test program: graphs, what each block does, and what each invocation decides.
//
// An invocation owns one row of `stride` words in both buffers. Each block writes its code at the
// invocation's position in the trace, reads its decision from the same position, and moves on. The
// position stops at the row's last word, and the decision 0 leads towards a return whatever the
// data is, so even a miscompiled test stays in bounds and ends.
//
// With `hashed-path` a row is one word, and blocks touch neither buffer. The position counts bits:
// a branch finds its decision in a few bits of the one, and each block mixes its code into the
// other.
#pragma once

#include "emit/program/operation.hpp"
#include "emit/program/recipe.hpp"
#include "model/traversal.hpp"

namespace cfgsmith {

// Where a branch's condition comes from.
enum class Decider : std::uint8_t {
  None,
  Steered,
  Uniform,
  Constant,
  SpecConstant,
  Counted,
  Computed
};
enum class Ending : std::uint8_t { Return, Unreachable, Kill, Terminate };

// How a block takes part in the control flow.
struct BlockPlan {
  Decider decider = Decider::None;
  std::uint32_t fixedSlot = 0;  // The successor always taken; for a counted loop, its exit.
  BlockId countedLoop = kNoBlock;
  // Its counter or data decides only when the decision is `freeWord`.
  bool gated = false;
  bool mixesInput = false;  // Its data alone would send every invocation one way.
  absl::InlinedVector<std::uint32_t, 4> decisions;  // The word that picks each successor.
  std::uint32_t spacing = 1;                        // They are its multiples, from 0.

  bool silent = false;                            // It leaves no trace.
  bool isBare = false;                            // It is silent, and has no statements either.
  absl::InlinedVector<std::uint32_t, 2> callees;  // Later functions, in the order of the calls.
  Ending ending = Ending::Return;

  // In all three kinds of mask, 1 asks for a transformation and 2 forbids it.
  std::uint32_t control = 0;
  std::array<std::uint32_t, 2> weights{};
  bool trivialPhi = false;  // It has phis even with one predecessor.

  // These are known once the paths are.
  bool isUniform = false;  // All that must work together run it together.
  bool hasCertainTangle = false;

  [[nodiscard]] bool isFixed() const {
    return decider >= Decider::Uniform && decider <= Decider::SpecConstant;
  }
  [[nodiscard]] bool readsDecision() const { return decider == Decider::Steered || gated; }
  [[nodiscard]] bool isSteerable() const { return readsDecision() && decider != Decider::Counted; }
  [[nodiscard]] std::uint32_t freeWord() const {
    return static_cast<std::uint32_t>(decisions.size()) * spacing;
  }
  // What a hashed test spends on its decision, which it holds without the spacing.
  [[nodiscard]] std::uint32_t decisionBits() const {
    if (!readsDecision()) return 0;
    return static_cast<std::uint32_t>(std::bit_width((decisions.size() - (gated ? 0 : 1)) | 1));
  }
};

// What a block does.
struct BlockBody {
  std::vector<ValueId> operations;
  ValueId operand = kNoValue;  // Its branch's condition or selector, or what it returns.
  bool isCorrelated = false;   // An earlier condition may rule out one of its edges.
  Features uses;
};

struct Function {
  Graph graph;
  std::vector<BlockPlan> plans;
  std::uint32_t control = 0;
  std::uint32_t firstCode = 0;  // Block b's code is firstCode + b.
  BlockList layout;
  // The decision 0 always lowers it, as does any branch on data. kNoBlock if no path returns.
  std::vector<BlockId> toReturn;

  std::vector<ValueId> declarations;  // The entry block starts with these, then the prologue.
  std::vector<ValueId> prologue;
  std::vector<BlockBody> bodies;
  std::optional<VariableId> outParameter;

  // The edges that some invocation could take.
  [[nodiscard]] Adjacency openEdges() const;
};

// After the rows, the trace has each cell once for every invocation.
struct Cell {
  std::string name;
  bool isShared = false;  // All add to the first invocation's.
};

struct Program {
  Features features;
  SpirvVersion version;
  std::vector<Function> functions;
  std::uint32_t filler = 0;  // What the trace starts full of.

  std::vector<Operation> operations;
  std::vector<TestVariable> variables;
  std::vector<Cell> cells;
  Words uniforms;
  Words specialization;  // By SpecId.
  Words parts;           // The keys of what a recipe may omit.
  Features uses;         // Those that some operation stands for.
  bool readsInputs = false;

  std::vector<Route> routes;  // One per invocation; empty if no path terminates.
  std::uint32_t workgroupSize = 1;
  std::uint32_t stride = 1;
  Words decisions;
  Words tangles;
  std::vector<bool> startIsUnread;  // By variable: no invocation reads its first value.

  [[nodiscard]] std::uint32_t invocations() const {
    return static_cast<std::uint32_t>(routes.size());
  }
  [[nodiscard]] bool isHashed() const { return features.has(Feature::HashedPath); }
  // A test that is only compiled still has buffers.
  [[nodiscard]] std::uint32_t columns() const { return std::max(invocations(), 1U); }
  [[nodiscard]] std::uint32_t rowWords() const { return columns() * stride; }
  [[nodiscard]] std::uint32_t cellOffset(std::size_t cell) const {
    return rowWords() + static_cast<std::uint32_t>(cell) * columns();
  }

  [[nodiscard]] std::uint32_t traceWords() const { return cellOffset(cells.size()); }

  // After the rows, the input has the uniforms, and then whichever of these it needs: each
  // invocation's input word, the blocks that it never visits, and each ballot's invocations.
  [[nodiscard]] std::uint32_t inputOffset() const {
    return rowWords() + static_cast<std::uint32_t>(uniforms.size());
  }
  [[nodiscard]] std::uint32_t absenceOffset() const {
    return inputOffset() + (readsInputs ? columns() : 0);
  }
  [[nodiscard]] std::uint32_t tangleOffset() const {
    return absenceOffset() + (uses.has(Feature::SubgroupOperations) ? columns() : 0);
  }
  [[nodiscard]] std::uint32_t inputWords() const {
    return tangleOffset() + static_cast<std::uint32_t>(tangles.size());
  }
};

// A trace word is a block's code, with the low bits of what the block shows above it.
inline constexpr std::uint32_t kCodeBits = 20;
// Of a hashed test's row of decisions. Beyond them every decision is 0.
inline constexpr std::uint32_t kDecisionBits = 32;
// A 64-bit selector is the decision shifted across the middle of the word pair.
inline constexpr std::uint32_t kWideShift = 31;
// The block's bit in the word of those that an invocation never visits.
constexpr std::uint32_t absenceBit(std::uint32_t code) { return code % 32; }

// Decides the functions' plans.
Program outline(const Recipe& recipe);
// Gives the blocks their operations, in place of any that they had.
void compose(const Recipe& recipe, Program& program);
// Fills in the routes, decisions and sizes. It mends a branch on data that would lose an edge.
void planPaths(const Recipe& recipe, Program& program);

}  // namespace cfgsmith
