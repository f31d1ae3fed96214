#pragma once

#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

namespace cfgsmith {

using BlockId = std::uint32_t;
inline constexpr BlockId kNoBlock = std::numeric_limits<BlockId>::max();

inline constexpr BlockId kMaxBlocks = 100'000;
// A default and the 16,383 cases that SPIR-V allows.
inline constexpr std::uint32_t kMaxSuccessors = 16'384;

enum class Kind : std::uint8_t { Plain, Loop, Selection, Switch };

// As spelled in graph files; empty for a plain block.
std::string_view kindName(Kind kind);

struct Block {
  Kind kind = Kind::Plain;
  absl::InlinedVector<BlockId, 4> succ;  // Ordered; a switch lists its default first.
  BlockId merge = kNoBlock;              // Set exactly on headers.
  BlockId continueTarget = kNoBlock;     // Set exactly on loop headers.

  [[nodiscard]] bool isHeader() const { return kind != Kind::Plain; }

  // Structural edges in depth-first visiting order: merge, continue, then branches last to first.
  // Reversing the postorder then lays each construct out as its source code would be.
  [[nodiscard]] std::size_t structuralDegree() const { return declaredCount() + succ.size(); }
  [[nodiscard]] BlockId structuralEdge(std::size_t index) const {
    if (index >= declaredCount()) return succ[structuralDegree() - 1 - index];
    return index == 0 ? merge : continueTarget;
  }

  // Calls visit(BlockId&) on every block that this one names.
  template <class Visit>
  void forEachReference(Visit visit) {
    for (BlockId& target : succ) visit(target);
    if (isHeader()) visit(merge);
    if (kind == Kind::Loop) visit(continueTarget);
  }

  bool operator==(const Block&) const = default;

 private:
  [[nodiscard]] std::size_t declaredCount() const {
    return (isHeader() ? 1 : 0) + (kind == Kind::Loop ? 1 : 0);
  }
};

// Every block named must exist; nothing else is assumed, since invalid graphs are graphs too.
struct Graph {
  BlockId entry = 0;
  std::vector<Block> blocks;

  [[nodiscard]] BlockId size() const { return static_cast<BlockId>(blocks.size()); }
  Block& operator[](BlockId id) { return blocks[id]; }
  const Block& operator[](BlockId id) const { return blocks[id]; }
  bool operator==(const Graph&) const = default;
};

// The graph in which block i is the old block order[i]. Blocks left out must not be named.
Graph reordered(const Graph& graph, std::span<const BlockId> order);

// Throws an InputError unless the graph is within the limits and names only blocks that it has.
void requireWellFormed(const Graph& graph);

}  // namespace cfgsmith
