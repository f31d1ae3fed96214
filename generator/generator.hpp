#pragma once

#include "generator/sampler.hpp"
#include "generator/scheduler.hpp"
#include "generator/seen_set.hpp"

namespace cfgsmith {

enum class Engine : std::uint8_t {
  Default,   // Sampling and Z3 share the time.
  Z3,        // Takes every graph from the solver.
  Sampling,  // Proves nothing.
};

struct Cores;

struct Search {
  std::uint64_t seed = 0;
  Engine engine = Engine::Default;
  bool all = false;              // Every graph is wanted, so only what ends in a proof is of use.
  std::shared_ptr<Cores> cores;  // To share with generators of other sizes, which take turns.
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

  // Does a bounded piece of work, and returns the new graphs, in canonical form. There may be none.
  std::vector<Found> step(const Deadline& deadline = {});

  [[nodiscard]] BlockId size() const { return judge_.size(); }
  [[nodiscard]] State state() const;
  [[nodiscard]] Work spent() const { return spent_; }

 private:
  void addMethods(const Search& search);

  Judge judge_;
  Random random_;
  Sampler sampler_;
  SeenSet seen_;
  Scheduler scheduler_;
  // In each of these, the methods together cover the constraint.
  std::vector<std::vector<const Method*>> proofs_;
  Work spent_ = 0;
  Work spentAtLastGraph_ = 0;
};

}  // namespace cfgsmith
