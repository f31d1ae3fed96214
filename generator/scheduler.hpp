#pragma once

#include <memory>

#include "generator/method.hpp"

namespace cfgsmith {

// Shares time among methods. Each has a clock, and those that are behind run next. A step moves a
// clock on by its work, over the method's share and over one more than the new graphs that it
// found. So while nothing turns up time is split by the shares, and otherwise it goes to what pays.
class Scheduler {
 public:
  // A method that costs `setup` before it can find anything waits until the others have had as
  // much.
  Method& add(std::unique_ptr<Method> method, unsigned share, Work setup = 0);

  // Runs a round, in parallel. Graphs reach `admit` in an order that threads do not change.
  Work round(const Method::Admit& admit, const Deadline& deadline);
  [[nodiscard]] bool hasWork() const {
    return std::ranges::any_of(
        turns_, [](const Turn& turn) { return turn.method->state == Method::State::Searching; });
  }

 private:
  struct Turn {
    std::unique_ptr<Method> method;
    unsigned share;
    double clock;
    std::size_t lastFound = 0;
  };

  std::vector<Turn> turns_;
  Work spent_ = 0;
};

}  // namespace cfgsmith
