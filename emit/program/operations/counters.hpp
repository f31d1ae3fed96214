#pragma once

#include "emit/program/operations/operations.hpp"

namespace cfgsmith::operations {

// How one loop counts. The values that it tests run from `first` in `trips` equal steps to the one
// at which it leaves, and never wrap unless it stays while they are unequal to its bound.
struct Induction {
  enum class Bound : std::uint8_t { Constant, Specialised, Input, Outer };

  ValueType type = kUint;
  std::int64_t first = 0;  // A float counts in quarters.
  std::int64_t step = 1;
  std::uint32_t trips = 0;  // At most, unless the bound is constant.
  Order stays = Order::Less;
  Bound bound = Bound::Constant;
  std::int64_t slack = 0;   // How far short of the last value a constant bound is.
  bool testsNext = false;   // It tests the value after the step.
  bool stepsFirst = false;  // The header makes the step, and statements do not see the counter.
};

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
  void step(Loop& loop);
  ValueId boundOf(const Loop& loop);

  Composer& composer_;
  std::vector<Loop> loops_;
};

}  // namespace cfgsmith::operations
