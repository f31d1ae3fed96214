#include "model/range_set.hpp"

namespace cfgsmith {
namespace {

// Drops the runs that end by `block`, in time that depends on how many those are.
template <class Run>
void skipTo(BlockId block, std::span<const Run>& runs) {
  const auto isBefore = [&](Run run) { return run.end <= block; };
  std::size_t reach = 0;
  while (reach < runs.size() && isBefore(runs[reach])) reach = 2 * reach + 1;
  runs = {std::partition_point(runs.begin() + reach / 2,
                               runs.begin() + std::min(reach, runs.size()), isBefore),
          runs.end()};
}

}  // namespace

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
  // The merge blocks of a nest come in the opposite order to its headers. Merging gains from any
  // order that there is.
  std::ranges::reverse(unsorted);
  if (!std::ranges::is_sorted(unsorted, {}, &Run::begin))
    std::ranges::stable_sort(unsorted, {}, &Run::begin);
  for (const Run run : unsorted) add(run);
}

bool RangeSet::meets(const RangeSet& other) const {
  if (runs_.size() > other.runs_.size()) return other.meets(*this);
  return std::ranges::any_of(runs_, [&](Run run) { return other.meets(run); });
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
  std::span<const Run> ahead(other.runs_);
  for (const Run mine : runs_) {
    skipTo(mine.begin, ahead);
    std::span<const Run> rest = ahead;
    skipTo(mine.end, rest);
    const std::size_t count =
        ahead.size() - rest.size() + (!rest.empty() && rest.front().begin < mine.end ? 1 : 0);
    if (count == 0) continue;
    Run* const first = result.runs_.insert(result.runs_.end(), ahead.data(), ahead.data() + count);
    first->begin = std::max(first->begin, mine.begin);
    result.runs_.back().end = std::min(result.runs_.back().end, mine.end);
  }
  return result;
}

RangeSet RangeSet::operator-(const RangeSet& other) const {
  RangeSet result;
  std::span<const Run> ahead(other.runs_);
  for (Run rest : runs_) {
    skipTo(rest.begin, ahead);
    for (const Run theirs : ahead) {
      if (theirs.begin >= rest.end) break;
      if (theirs.begin > rest.begin) result.runs_.push_back({rest.begin, theirs.begin});
      rest.begin = theirs.end;
    }
    if (rest.begin < rest.end) result.runs_.push_back(rest);
  }
  return result;
}

}  // namespace cfgsmith
