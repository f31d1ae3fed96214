#pragma once

#include <array>

#include "support/deadline.hpp"

namespace cfgsmith {

// What the threads of a campaign have spent their time on. Thread-safe.
class Timesheet {
 public:
  enum class Activity : std::uint8_t { Searching, Reducing, Checking };

  // Books this thread's time for as long as it lives, less that of any entry inside it.
  class Entry {
   public:
    Entry(Timesheet& sheet, Activity activity) : Entry(&sheet, activity) {}
    // On the sheet of the entry that it is inside, if there is one.
    explicit Entry(Activity activity);
    ~Entry();
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;

   private:
    Entry(Timesheet* sheet, Activity activity);

    Timesheet* sheet_;
    Activity activity_;
    Entry* outer_;
    Clock::time_point start_ = Clock::now();
    double secondsInside_ = 0;
  };

  [[nodiscard]] double secondsOf(Activity activity) const {
    return seconds_[static_cast<std::size_t>(activity)];
  }

 private:
  std::array<std::atomic<double>, 3> seconds_{};
};

}  // namespace cfgsmith
