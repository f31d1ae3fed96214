#include "model/row_index.hpp"

#include <bit>

namespace cfgsmith {

using RangeRows = RowIndex<RangeSet>;

RangeRows::Extent RangeRows::Extent::of(const RangeSet& row) {
  if (!row.some()) return {};
  return {{row.runs_.front().begin, row.runs_.back().end}, row.runs_.size() == 1};
}

RangeRows::Extent RangeRows::Extent::of(const Extent& left, const Extent& right) {
  if (left.isEmpty() || right.isEmpty()) return left.isEmpty() ? right : left;
  const Run hull{std::min(left.hull.begin, right.hull.begin),
                 std::max(left.hull.end, right.hull.end)};
  const auto fills = [&](const Extent& part) { return part.isSolid && part.hull.holds(hull); };
  const bool touch = left.hull.begin <= right.hull.end && right.hull.begin <= left.hull.end;
  return {hull, fills(left) || fills(right) || (left.isSolid && right.isSolid && touch)};
}

void RangeRows::build(Rows rows) {
  const std::size_t leaves = std::bit_ceil(rows.size());
  tree_.resize(2 * leaves);
  for (std::size_t row = 0; row < rows.size(); ++row) tree_[leaves + row] = Extent::of(rows[row]);
  for (std::size_t node = leaves; node-- > 1;)
    tree_[node] = Extent::of(tree_[2 * node], tree_[2 * node + 1]);
}

// Visits blocks in order. It passes over a stretch whose rows are empty, or for whose extent
// enters() is false.
template <class Enters, class Visit>
void RangeRows::search(Rows rows, const RangeSet& blocks, Enters enters, Visit visit) {
  constexpr BlockId kShortestStretch = 8;
  for (const Run run : blocks.runs_) {
    if (tree_.empty() && run.end - run.begin >= kShortestStretch) build(rows);
    for (BlockId block = run.begin; block < run.end;) {
      BlockId length = std::bit_floor(run.end - block);
      if (block > 0) length = std::min(length, block & -block);
      for (; length >= kShortestStretch; length /= 2) {
        const Extent& extent = tree_[(tree_.size() / 2 + block) / length];
        if (extent.isEmpty() || !enters(extent)) break;
      }
      if (length >= kShortestStretch) {
        block += length;
      } else {
        visit(block++);
      }
    }
  }
}

RangeSet RangeRows::image(Rows rows, const RangeSet& blocks) {
  RangeSet result;
  Run widest{0, 0};  // Of the result.
  const auto add = [&](Run run) {
    if (widest.holds(run)) return;
    result.add(run);
    const Run last = result.runs_.back();
    if (last.end - last.begin > widest.end - widest.begin) widest = last;
  };
  const auto enters = [&](const Extent& extent) {
    if (extent.isSolid) add(extent.hull);
    return !extent.isSolid && !widest.holds(extent.hull);
  };
  search(rows, blocks, enters,
         [&](BlockId block) { std::ranges::for_each(rows[block].runs_, add); });
  result.normalise();
  return result;
}

RangeSet RangeRows::mayLeave(Rows rows, const RangeSet& blocks, const RangeSet& bounds) {
  RangeSet result;
  search(
      rows, blocks, [&](const Extent& extent) { return !bounds.covers(extent.hull); },
      [&](BlockId block) { result.append(block, !rows[block].within(bounds)); });
  return result;
}

RangeSet RangeRows::mayMeet(Rows rows, const RangeSet& blocks, const RangeSet& targets) {
  RangeSet result;
  search(
      rows, blocks, [&](const Extent& extent) { return targets.meets(extent.hull); },
      [&](BlockId block) { result.append(block, rows[block].meets(targets)); });
  return result;
}

}  // namespace cfgsmith
