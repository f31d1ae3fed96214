// Asking about every block of every construct takes quadratic time in a deep nest. But a construct
// is a few runs of blocks, and their rows lie close together. So a tree of the rows' extents lets
// whole stretches be passed over.
#pragma once

#include <vector>

#include "model/range_set.hpp"
#include "model/relations.hpp"

namespace cfgsmith {

template <>
class RowIndex<RangeSet> {
 public:
  using Rows = std::span<const RangeSet>;

  RangeSet image(Rows rows, const RangeSet& blocks);
  RangeSet mayLeave(Rows rows, const RangeSet& blocks, const RangeSet& bounds);
  RangeSet mayMeet(Rows rows, const RangeSet& blocks, const RangeSet& targets);

 private:
  using Run = RangeSet::Run;

  // Of some neighbouring rows.
  struct Extent {
    Run hull{kNoBlock, 0};
    bool isSolid = true;  // The rows fill it.

    [[nodiscard]] bool isEmpty() const { return hull.begin > hull.end; }
    static Extent of(const RangeSet& row);
    static Extent of(const Extent& left, const Extent& right);
  };

  void build(Rows rows);
  template <class Enters, class Visit>
  void search(Rows rows, const RangeSet& blocks, Enters enters, Visit visit);

  std::vector<Extent> tree_;  // A heap, whose second half is the rows. It is built on first need.
};

}  // namespace cfgsmith
