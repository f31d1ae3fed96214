#pragma once

#include <deque>

#include "generator/method.hpp"

namespace cfgsmith {

// The largest graphs whose whole space fits in one circuit.
inline constexpr BlockId kLargestCensus = 36;

// Some of the graphs that meet a constraint: those in which certain predicates all hold, or the
// rest.
struct Part {
  PredicateSet predicates;
  bool allHold = true;

  // Parts that cover a constraint. The first has the narrow space in which most answers lie.
  static std::vector<Part> of(const Constraint& constraint);
};

// Lists every graph of a part, and has Z3 prove that there are no more.
//
// A solver call costs as much as judging a thousand graphs. So, unless told to use the solver
// alone, it lists each graph's reorderings and explores its edits by itself, and asks Z3 only
// for what those have not reached.
class Census : public Method {
 public:
  // It gives up once it has more than `mostListed` graphs to remember.
  Census(const Judge& judge, const Part& part, bool solverAlone, std::size_t mostListed,
         std::uint64_t seed);

  // About the work that it takes to start.
  static Work setupWork(BlockId size);

  Work step(Work allowance, const Deadline& deadline) override;

 private:
  void askSolver(Work allowance, const Deadline& deadline);
  void explore();
  // Whether its reorderings were few enough to be listed too.
  bool list(Found graph);
  [[nodiscard]] Work work() const;

  const Judge& judge_;
  Part part_;
  bool solverAlone_;
  std::size_t mostListed_;
  Random random_;
  std::optional<GraphSolver> solver_;
  Work judging_ = 0;
  absl::flat_hash_set<std::uint64_t> listed_;
  std::function<bool(std::uint64_t)> isListed_ = [this](std::uint64_t fingerprint) {
    return listed_.contains(fingerprint);
  };
  std::deque<Graph> unexplored_;
};

}  // namespace cfgsmith
