#pragma once

#include "emit/program/operations/operations.hpp"

namespace cfgsmith::operations {

// A bound that varies is one of this many.
inline constexpr std::uint32_t kVariableTrips = 4;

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

Induction drawInduction(Composer& composer, bool testsAtLatch, bool mayRunLong);
// A few trips between small constants.
Induction drawRegularInduction(Random random);

}  // namespace cfgsmith::operations
