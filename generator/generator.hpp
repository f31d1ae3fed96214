#pragma once

#include <memory>

#include "generator/census.hpp"
#include "generator/sampler.hpp"
#include "generator/seen_set.hpp"

namespace cfgsmith {

enum class Engine : std::uint8_t {
  Default,  // Samples, and turns to Z3 when sampling starves.
  Z3,       // Takes every graph from the solver.
};

struct Search {
  std::uint64_t seed = 0;
  Engine engine = Engine::Default;
  bool all = false;  // Every graph is wanted, so enumerate from the start.
};

// A stream of distinct graphs of one size that meet a constraint. Work is cut into pieces with
// their own seeds and merged in order, so the stream does not depend on the number of threads.
class Generator {
 public:
  enum class State : std::uint8_t {
    Searching,
    Exhausted,  // Proved: every such graph has been returned.
    Stuck,      // Nothing turns up, and the size is beyond a proof.
  };

  // Throws an InputError if the size is beyond the engine.
  Generator(BlockId size, Constraint constraint, const Search& search);
  ~Generator();

  // Does a bounded piece of work, and returns the new graphs, in canonical form. There may be none.
  std::vector<Graph> step(const Deadline& deadline = {});

  [[nodiscard]] State state() const { return state_; }

 private:
  void sample(std::vector<Graph>& fresh);
  void rescue(const Deadline& deadline, std::vector<Graph>& fresh);
  bool findCores(const Deadline& deadline);
  void solveSketches(const Deadline& deadline, std::vector<Graph>& fresh);
  void advanceCensus(const Deadline& deadline, std::vector<Graph>& fresh);
  bool admit(Found& found, std::vector<Graph>& fresh);
  [[nodiscard]] std::size_t patience() const;
  [[nodiscard]] bool censusPossible() const;

  Judge judge_;
  Search search_;
  Random random_;
  Sampler sampler_;
  SeenSet seen_;
  State state_ = State::Searching;
  std::unique_ptr<Generator> coreGenerator_;
  std::unique_ptr<Census> census_;
  bool censusAbandoned_ = false;

  std::size_t rounds_ = 0;
  std::size_t triedLately_ = 0;
  std::size_t paidLately_ = 0;
  std::size_t rescuesDue_ = 0;
  std::size_t starvedInARow_ = 0;
  std::size_t barrenSketches_ = 0;
  std::size_t censusStepsDue_ = 0;
  std::size_t barrenRescues_ = 0;
};

}  // namespace cfgsmith
