#pragma once

#include <deque>

#include "generator/judge.hpp"

namespace cfgsmith {

// The largest graphs whose whole space fits in one circuit.
inline constexpr BlockId kLargestCensus = 36;

// Lists every graph that meets a constraint, and has Z3 prove that there are no more.
//
// A solver call costs as much as judging a thousand graphs. So, unless told to use the solver
// alone, it lists each graph's reorderings and explores its edits by itself, and asks Z3 only
// for what those have not reached.
class Census {
 public:
  // Throws CircuitTooLarge.
  Census(const Judge& judge, bool solverAlone, std::uint64_t seed);

  // Does a bounded piece of work. No graph is returned twice.
  std::vector<Found> step(const Deadline& deadline);

  [[nodiscard]] bool complete() const { return complete_; }
  [[nodiscard]] std::size_t listed() const { return listed_.size(); }

 private:
  void askSolver(const Deadline& deadline, std::vector<Found>& found);
  void explore(std::vector<Found>& found);
  // Whether its reorderings were few enough to be listed too.
  bool list(Found graph, std::vector<Found>& found);

  const Judge& judge_;
  bool solverAlone_;
  Random random_;
  GraphSolver solver_;
  unsigned conflictLimit_ = 2000;
  bool complete_ = false;
  absl::flat_hash_set<std::uint64_t> listed_;
  std::function<bool(std::uint64_t)> isListed_ = [this](std::uint64_t fingerprint) {
    return listed_.contains(fingerprint);
  };
  std::deque<Graph> unexplored_;
};

}  // namespace cfgsmith
