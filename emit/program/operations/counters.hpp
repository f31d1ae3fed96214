#pragma once

#include "emit/program/operations/induction.hpp"

namespace cfgsmith::operations {

// The counters of a function's counted loops.
class Counters {
 public:
  explicit Counters(Composer& composer);

  // Puts into the pool the counters of the loops whose headers dominate the block.
  void startBlock();
  // Steps and resets counters.
  void endBlock();
  // The condition of the block's counted branch.
  ValueId condition();

 private:
  struct Loop {
    BlockId header;
    BlockId latch;
    BlockId test;
    std::uint32_t key;
    Induction induction;
    VariableId counter = 0;
    ValueId tested = kNoValue;
    std::vector<bool> isVisibleIn;  // By block.
    std::vector<bool> sweepsIn;     // By block, or empty unless the loop is regular.
  };

  void addLoop(BlockId test);
  ValueId valueOf(const Loop& loop, std::int64_t count);
  ValueId endOf(const Loop& loop, Induction::End end);
  void step(Loop& loop);
  ValueId boundOf(const Loop& loop);

  Composer& composer_;
  std::vector<Loop> loops_;
};

}  // namespace cfgsmith::operations
