#include "generator/scheduler.hpp"

#include <tbb/parallel_for.h>

namespace cfgsmith {
namespace {

// Rounds start short, so that the first graph comes at once. They grow with the time gone by,
// since Z3 loses a little whenever it is stopped.
constexpr double kShortestRound = 100;
constexpr double kLongestRound = 300'000;
// Past this, a longer step of a method that pays would only hold back its graphs.
constexpr Work kLongestFruitfulStep = 50'000;

}  // namespace

Method& Scheduler::add(std::unique_ptr<Method> method, unsigned share, Work setup) {
  return *turns_.emplace_back(Turn{std::move(method), share, static_cast<double>(setup)}).method;
}

Work Scheduler::round(const Method::Admit& admit, const Deadline& deadline) {
  std::vector<Turn*> due;
  for (Turn& turn : turns_) {
    if (turn.method->state == Method::State::Searching) due.push_back(&turn);
  }
  if (due.empty()) return 0;
  const double now = std::ranges::min(due, {}, &Turn::clock)->clock;
  const double length = std::clamp(now / 3, kShortestRound, kLongestRound);
  std::erase_if(due, [&](const Turn* turn) { return turn->clock >= now + length; });

  std::vector<Work> work(due.size());
  tbb::parallel_for(std::size_t{0}, due.size(), [&](std::size_t index) {
    const Turn& turn = *due[index];
    const auto fair = static_cast<Work>(length * turn.share);
    const Work earned = std::min({fair * (1 + turn.lastFound), spent_ / 2, kLongestFruitfulStep});
    work[index] = turn.method->step(std::max(fair, earned), deadline);
  });

  const Work before = spent_;
  for (std::size_t index = 0; index < due.size(); ++index) {
    Turn& turn = *due[index];
    turn.lastFound = 0;
    turn.method->deliver([&](Found& found) {
      const bool fresh = admit(found);
      turn.lastFound += fresh ? 1 : 0;
      return fresh;
    });
    turn.clock += static_cast<double>(1 + work[index]) /
                  static_cast<double>(turn.share * (1 + turn.lastFound));
    spent_ += work[index];
  }
  return spent_ - before;
}

}  // namespace cfgsmith
