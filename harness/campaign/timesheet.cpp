#include "harness/campaign/timesheet.hpp"

#include <utility>

namespace cfgsmith {
namespace {

thread_local Timesheet::Entry* innermostEntry = nullptr;

}  // namespace

Timesheet::Entry::Entry(Timesheet* sheet, Activity activity)
    : sheet_(sheet), activity_(activity), outer_(std::exchange(innermostEntry, this)) {}

Timesheet::Entry::Entry(Activity activity)
    : Entry(innermostEntry != nullptr ? innermostEntry->sheet_ : nullptr, activity) {}

Timesheet::Entry::~Entry() {
  const double seconds = secondsSince(start_);
  if (sheet_ != nullptr)
    sheet_->seconds_[static_cast<std::size_t>(activity_)] += seconds - secondsInside_;
  if (outer_ != nullptr) outer_->secondsInside_ += seconds;
  innermostEntry = outer_;
}

}  // namespace cfgsmith
