#pragma once

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <span>

#include "model/graph.hpp"

namespace cfgsmith {

// A set of blocks of a large graph, as sorted runs of numbers. With blocks in dominator-tree
// preorder a construct is a few runs, so memory stays linear. See BitSet for the members.
class RangeSet {
 public:
  using Bool = bool;
  static constexpr std::size_t kInlineRows = 0;

  static RangeSet only(BlockId block) {
    RangeSet set;
    set.runs_.push_back({block, block + 1});
    return set;
  }
  static RangeSet of(std::span<const BlockId> blocks);

  void append(BlockId block, bool member) {
    if (member) add({block, block + 1});
  }

  [[nodiscard]] bool has(BlockId block) const { return covers({block, block + 1}); }
  [[nodiscard]] bool some() const { return !runs_.empty(); }
  [[nodiscard]] bool atMostOne() const {
    return runs_.empty() || runs_.back().end - runs_.front().begin == 1;
  }
  [[nodiscard]] bool meets(const RangeSet& other) const;
  [[nodiscard]] bool within(const RangeSet& other) const;
  [[nodiscard]] RangeSet when(bool condition) const { return condition ? *this : RangeSet(); }

  RangeSet operator|(const RangeSet& other) const;
  RangeSet operator&(const RangeSet& other) const;
  RangeSet operator-(const RangeSet& other) const;

  template <class Test>
  [[nodiscard]] bool any(Test test) const {
    for (const Run run : runs_) {
      for (BlockId block = run.begin; block < run.end; ++block) {
        if (test(block)) return true;
      }
    }
    return false;
  }

  template <class Visit>
  void forEach(Visit visit) const {
    for (const Run run : runs_) {
      for (BlockId block = run.begin; block < run.end; ++block) visit(block, true);
    }
  }

  template <class SetOf>
  [[nodiscard]] RangeSet gather(SetOf setOf) const {
    RangeSet result;
    forEach([&](BlockId block, bool) {
      const RangeSet& part = setOf(block);
      for (const Run run : part.runs_) result.add(run);
    });
    result.normalise();
    return result;
  }

 private:
  template <class Set>
  friend class RowIndex;

  struct Run {
    BlockId begin;
    BlockId end;

    [[nodiscard]] bool holds(Run other) const { return begin <= other.begin && other.end <= end; }
  };

  // Keeps the set normal if runs come in increasing order; otherwise call normalise() after.
  void add(Run run) {
    if (!runs_.empty() && run.begin <= runs_.back().end && run.end >= runs_.back().begin) {
      runs_.back() = {std::min(run.begin, runs_.back().begin), std::max(run.end, runs_.back().end)};
    } else {
      runs_.push_back(run);
    }
  }
  void normalise();

  // The runs from the first that ends after `block`.
  [[nodiscard]] std::span<const Run> runsFrom(BlockId block) const {
    return {std::ranges::partition_point(runs_, [&](Run run) { return run.end <= block; }),
            runs_.end()};
  }
  [[nodiscard]] bool covers(Run run) const {
    const auto rest = runsFrom(run.begin);
    return !rest.empty() && rest.front().holds(run);
  }
  [[nodiscard]] bool meets(Run run) const {
    const auto rest = runsFrom(run.begin);
    return !rest.empty() && rest.front().begin < run.end;
  }

  absl::InlinedVector<Run, 3> runs_;
};

}  // namespace cfgsmith
