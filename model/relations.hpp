#pragma once

#include <absl/container/fixed_array.h>

#include "model/graph.hpp"

namespace cfgsmith {

// How a table answers for many rows at once. A type of set may have a faster way.
template <class Set>
class RowIndex {
 public:
  using Rows = std::span<const Set>;

  Set image(Rows rows, const Set& blocks) {
    return blocks.gather([&](BlockId block) -> const Set& { return rows[block]; });
  }
  Set mayLeave(Rows /*rows*/, const Set& blocks, const Set& /*bounds*/) { return blocks; }
  Set mayMeet(Rows /*rows*/, const Set& blocks, const Set& /*targets*/) { return blocks; }
};

// A relation between blocks: the set that each block is related to. No row may change once the
// table has been asked about a set.
template <class Set>
class Table {
 public:
  static constexpr bool kIsIndexed = !std::is_empty_v<RowIndex<Set>>;

  explicit Table(BlockId size) : rows_(size) {}

  Set& operator[](BlockId block) { return rows_[block]; }
  const Set& operator[](BlockId block) const { return rows_[block]; }

  // The image of a set; Alloy's `set.relation`.
  Set operator()(const Set& blocks) const { return index_.image(rows_, blocks); }
  // The part of the image that lies outside the set, and the part among some targets.
  [[nodiscard]] Set beyond(const Set& blocks) const {
    return (*this)(mayLeave(blocks, blocks)) - blocks;
  }
  [[nodiscard]] Set among(const Set& blocks, const Set& targets) const {
    return (*this)(mayMeet(blocks, targets)) & targets;
  }
  // Some of the blocks, including all whose rows do not lie within the bounds.
  [[nodiscard]] Set mayLeave(const Set& blocks, const Set& bounds) const {
    return index_.mayLeave(rows_, blocks, bounds);
  }
  // Likewise those whose rows meet the targets. With an index, both give no others.
  [[nodiscard]] Set mayMeet(const Set& blocks, const Set& targets) const {
    return index_.mayMeet(rows_, blocks, targets);
  }

  // Fills this empty table with the transpose of another.
  void transpose(const Table& other) {
    for (BlockId from = 0; from < rows_.size(); ++from) {
      other[from].forEach([&](BlockId to, auto member) { rows_[to].append(from, member); });
    }
  }

 private:
  absl::FixedArray<Set, Set::kInlineRows> rows_;
  [[no_unique_address]] mutable RowIndex<Set> index_;
};

template <class Set, class Test>
Set filter(const Set& blocks, Test test) {
  Set result;
  blocks.forEach([&](BlockId block, auto member) { result.append(block, member && test(block)); });
  return result;
}

template <class Set>
typename Set::Bool same(const Set& left, const Set& right) {
  return left.within(right) && right.within(left);
}

// What every back end tells the rules about a graph. A back end adds:
//   slotCount(block), slot(block, i)  the ordered successors, each a set of at most one block;
//   postDominated(block)              the reachable blocks that it structurally post-dominates;
//   spread(start, step)               the least superset of `start` that holds step(block, itself)
//                                     for each of its blocks.
template <class SetType>
struct Relations {
  using Set = SetType;
  using Bool = typename Set::Bool;

  explicit Relations(BlockId blockCount)
      : size(blockCount),
        succ(size),
        pred(size),
        merge(size),
        continueTarget(size),
        structuralSucc(size),
        structuralPred(size),
        dominated(size),
        retreating(size) {}

  BlockId size;
  Set blocks, entry, reachable;
  Set loops, selections, switches, headers;  // As in the model, a switch is a selection too.
  Set exits;                                 // Blocks with no successor.
  Table<Set> succ, pred, merge, continueTarget;
  Table<Set> structuralSucc, structuralPred;
  Table<Set> dominated;   // Structurally; empty for an unreachable block.
  Table<Set> retreating;  // Structural edges that close a cycle in a depth-first walk.

 protected:
  // Fills in what follows from the kinds and from succ, merge and continueTarget.
  void deriveEdges() {
    headers = loops | selections;
    for (BlockId block = 0; block < size; ++block) {
      blocks.append(block, true);
      exits.append(block, !succ[block].some());
      structuralSucc[block] = succ[block] | merge[block] | continueTarget[block];
    }
    pred.transpose(succ);
    structuralPred.transpose(structuralSucc);
  }
};

}  // namespace cfgsmith
