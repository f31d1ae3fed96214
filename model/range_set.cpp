#include "model/range_set.hpp"

namespace cfgsmith {

RangeSet RangeSet::of(std::span<const BlockId> blocks) {
  RangeSet set;
  for (const BlockId block : blocks) set.append(block, true);
  set.normalise();
  return set;
}

void RangeSet::normalise() {
  const auto disordered = [](Run left, Run right) { return left.end >= right.begin; };
  if (std::ranges::adjacent_find(runs_, disordered) == runs_.end()) return;
  auto unsorted = std::move(runs_);
  runs_.clear();
  std::ranges::sort(unsorted, {}, &Run::begin);
  for (const Run run : unsorted) add(run);
}

bool RangeSet::meets(const RangeSet& other) const {
  if (runs_.size() > other.runs_.size()) return other.meets(*this);
  return std::ranges::any_of(runs_, [&](Run run) {
    const auto rest = other.runsFrom(run.begin);
    return !rest.empty() && rest.front().begin < run.end;
  });
}

bool RangeSet::within(const RangeSet& other) const {
  return std::ranges::all_of(runs_, [&](Run run) { return other.covers(run); });
}

RangeSet RangeSet::operator|(const RangeSet& other) const {
  RangeSet result;
  const auto* theirs = other.runs_.begin();
  for (const Run mine : runs_) {
    for (; theirs != other.runs_.end() && theirs->begin < mine.begin; ++theirs) result.add(*theirs);
    result.add(mine);
  }
  for (; theirs != other.runs_.end(); ++theirs) result.add(*theirs);
  return result;
}

RangeSet RangeSet::operator&(const RangeSet& other) const {
  if (runs_.size() > other.runs_.size()) return other & *this;
  RangeSet result;
  for (const Run mine : runs_) {
    for (const Run theirs : other.runsFrom(mine.begin)) {
      if (theirs.begin >= mine.end) break;
      result.runs_.push_back({std::max(mine.begin, theirs.begin), std::min(mine.end, theirs.end)});
    }
  }
  return result;
}

RangeSet RangeSet::operator-(const RangeSet& other) const {
  RangeSet result;
  for (Run rest : runs_) {
    for (const Run theirs : other.runsFrom(rest.begin)) {
      if (theirs.begin >= rest.end) break;
      if (theirs.begin > rest.begin) result.runs_.push_back({rest.begin, theirs.begin});
      rest.begin = theirs.end;
    }
    if (rest.begin < rest.end) result.runs_.push_back(rest);
  }
  return result;
}

}  // namespace cfgsmith
