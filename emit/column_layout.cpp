#include "emit/column_layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace cfgsmith {
namespace {

// In points. Graphviz's y goes up.
constexpr int kIndent = 24;
constexpr int kBoxMargin = 8;
constexpr int kRowHeight = 54;
constexpr int kBlockWidth = 108;
constexpr int kBlockHeight = 26;
constexpr int kArrowLength = 7;

}  // namespace

int ColumnLayout::left() const { return kIndent * static_cast<int>(open_.size()); }

void ColumnLayout::openBox() {
  open_.push_back({y_, left()});
  y_ -= kBoxMargin;
}

std::string ColumnLayout::closeBox() {
  const int right = open_.back().right + kBoxMargin;
  const int top = open_.back().top;
  open_.pop_back();
  if (!open_.empty()) open_.back().right = std::max(open_.back().right, right);
  const int bottom = y_;
  y_ -= kBoxMargin;
  return fmt::format(R"(bb="{},{},{},{}"; lp="{},{}"; )", left(), bottom, right, top,
                     left() + kIndent, top - kBoxMargin);
}

std::string ColumnLayout::block(BlockId id) {
  constexpr double kPointsPerInch = 72;
  const Point centre = centres_[id] = {left() + kBlockWidth / 2, y_ - kRowHeight / 2};
  y_ -= kRowHeight;
  if (!open_.empty()) open_.back().right = std::max(open_.back().right, left() + kBlockWidth);
  return fmt::format(R"(, width={}, pos="{},{}")", kBlockWidth / kPointsPerInch, centre.x,
                     centre.y);
}

std::string ColumnLayout::edge(BlockId from, BlockId to) const {
  Point start = centres_[from];
  Point tip = centres_[to];
  const int drop = start.y - tip.y;
  if (drop > 0 && drop < 2 * kRowHeight) {
    start.y -= kBlockHeight / 2;
    tip.y += kBlockHeight / 2;
    return fmt::format(R"(, pos="e,{2},{3} {0},{1} {0},{1} {2},{4} {2},{5}", lp="{6},{7}")",
                       start.x, start.y, tip.x, tip.y, tip.y + 2 * kArrowLength,
                       tip.y + kArrowLength, start.x + kIndent, start.y - kBoxMargin);
  }
  const int side = drop > 0 ? 1 : -1;
  // Edges leave a little lower than they arrive, so that one to the same block shows.
  start = {start.x + side * kBlockWidth / 2, start.y - kBlockHeight / 4};
  tip = {tip.x + side * kBlockWidth / 2, tip.y + kBlockHeight / 4};
  const int bow = 2 * kIndent + static_cast<int>(4 * std::sqrt(std::abs(drop)));
  const int outside = side > 0 ? std::max(start.x, tip.x) + bow : std::min(start.x, tip.x) - bow;
  return fmt::format(R"(, pos="e,{2},{3} {0},{1} {4},{1} {4},{3} {5},{3}", lp="{6},{7}")", start.x,
                     start.y, tip.x, tip.y, outside, tip.x + side * kArrowLength,
                     (start.x + tip.x + 6 * outside) / 8, (start.y + tip.y) / 2);
}

}  // namespace cfgsmith
