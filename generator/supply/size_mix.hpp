#pragma once

#include "generator/cores.hpp"

namespace cfgsmith {

// Distinct graphs that meet a constraint, from a range of sizes. The sizes share the time that it
// takes to find graphs and to test them. That time is counted, not measured, so a seed always gives
// the same stream.
class SizeMix {
 public:
  // Throws an InputError if a size is beyond the engine.
  SizeMix(BlockId fewestBlocks, BlockId mostBlocks, Constraint constraint, const Search& search);

  // The next `wanted` graphs, or as many as about a second's search gives.
  std::vector<Graph> take(std::size_t wanted, const Deadline& deadline);

  // Whether no size can give more.
  [[nodiscard]] bool hasEnded() const { return sizes_.empty(); }
  // Whether some size was dropped without a proof that it has no more.
  [[nodiscard]] bool gaveUp() const { return gaveUp_; }

 private:
  struct Size {
    std::unique_ptr<Generator> generator;
    double share;
    double clock = 0;
    Work sinceLastGraph = 0;
    std::size_t foundByGenerator = 0;
    std::vector<Found> waiting;
  };

  std::unique_ptr<Generator> newGenerator(BlockId blocks);
  Work search(Size& size, const Deadline& deadline);

  Constraint constraint_;
  Engine engine_;
  Random random_;
  std::shared_ptr<Cores> cores_ = std::make_shared<Cores>();
  std::vector<Size> sizes_;
  bool gaveUp_ = false;
};

}  // namespace cfgsmith
