// Reactions come in runs: a reducer fails at many steps in a row, and a trigger is confirmed by
// many failures. So a rehearsal repeats the reactions so far, and guesses that all the next are
// alike.
#include "harness/triage/lookahead.hpp"

namespace cfgsmith {
namespace {

constexpr std::size_t kMostAhead = 32;

class Lookahead {
 public:
  Lookahead(Experiment& experiment, const Inquiry& inquiry)
      : experiment_(experiment), inquiry_(inquiry) {}

  Reaction reactionTo(const Case& candidate) {
    if (find(candidate) == tried_.end()) tryFrom(candidate);
    const auto found = find(candidate);
    reactions_.push_back(experiment_.note(candidate, std::move(*found->observation)));
    tried_.erase(found);
    return reactions_.back();
  }

 private:
  struct Trial {
    Case candidate;
    std::optional<Experiment::Observation> observation;
  };
  struct EnoughCases {};

  std::vector<Trial>::iterator find(const Case& candidate) {
    return std::ranges::find(tried_, candidate, &Trial::candidate);
  }

  void rehearse(Reaction guess, std::size_t cases) {
    std::size_t step = 0;
    try {
      inquiry_([&](const Case& candidate) {
        if (step < reactions_.size()) return reactions_[step++];
        const auto found = find(candidate);
        if (found != tried_.end()) return found->observation ? found->observation->reaction : guess;
        tried_.push_back({candidate});
        if (--cases == 0) throw EnoughCases();
        return guess;
      });
    } catch (const EnoughCases&) {  // NOLINT(bugprone-empty-catch): it only ends the rehearsal.
    }
  }

  void tryFrom(const Case& candidate) {
    const Clock::time_point start = Clock::now();
    if (tried_.size() > 4 * kMostAhead) tried_.clear();
    const std::size_t first = tried_.size();
    tried_.push_back({candidate});
    Oracle& own = experiment_.oracle;
    const std::size_t ahead = std::min(affordable_, own.colleagues->spare());
    if (ahead > 0) rehearse(Reaction::Passes, (ahead + 1) / 2);
    if (ahead > 1) rehearse(Reaction::Fails, ahead / 2);
    own.colleagues->share(own, tried_.size() - first, [&](Oracle& oracle, std::size_t index) {
      Trial& trial = tried_[first + index];
      trial.observation = experiment_.observe(oracle, trial.candidate);
    });
    adapt(ahead, Clock::now() - start);
  }

  // Guesses stop paying when rehearsals are slow, or there are more jobs than cores.
  void adapt(std::size_t ahead, Seconds taken) {
    constexpr std::size_t kRunsToTime = 3;
    constexpr double kWorthOfGuesses = 2.5;
    if (ahead == 0) {
      alone_ += taken;
      if (++runsAlone_ % kRunsToTime == 0) affordable_ = std::max<std::size_t>(affordable_, 4);
      return;
    }
    const bool paid = taken < kWorthOfGuesses * alone_ / runsAlone_;
    affordable_ = paid ? std::min(2 * ahead, kMostAhead) : ahead / 2;
  }

  Experiment& experiment_;
  const Inquiry& inquiry_;
  std::vector<Reaction> reactions_;
  std::vector<Trial> tried_;  // Not yet asked for.
  std::size_t affordable_ = 0;
  Seconds alone_{};
  std::size_t runsAlone_ = 0;
};

}  // namespace

void pursueInParallel(Experiment& experiment, const Inquiry& inquiry) {
  // A case that was never asked for must not cost a real device a reset.
  if (experiment.oracle.colleagues == nullptr || experiment.target.description.hardware)
    return inquiry(std::ref(experiment));
  Lookahead lookahead(experiment, inquiry);
  inquiry([&](const Case& candidate) { return lookahead.reactionTo(candidate); });
}

}  // namespace cfgsmith
