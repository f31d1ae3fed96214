#pragma once

#include "emit/program/operations/operations.hpp"

namespace cfgsmith::operations {

// A bound that varies is one of this many.
inline constexpr std::uint32_t kVariableTrips = 4;

// How one loop counts. Unless it is irregular, the values that it tests run in `trips` equal steps
// to the one at which it leaves, and never wrap unless it stays while they are unequal to its
// bound.
struct Induction {
  enum class Bound : std::uint8_t { Constant, Specialised, Input, Outer };
  enum class End : std::uint8_t { Neither, Start, Limit };

  ValueType type = kUint;
  std::int64_t start = 0;  // A float counts in quarters.
  std::int64_t step = 1;
  std::uint32_t trips = 0;  // At most, unless the bound is constant.
  Order stays = Order::Less;
  Bound bound = Bound::Constant;
  std::int64_t limit = 0;   // The bound, if it is constant or specialised.
  bool testsNext = false;   // It tests the value after the step.
  bool stepsFirst = false;  // The header makes the step, and statements do not see the counter.
  std::optional<spv::Op> irregularStep;  // What is done with `step`, in place of adding it.
  bool comparesWithOtherSign = false;
  End varies = End::Neither;  // In an irregular loop, an input below kVariableTrips is added to it.

  [[nodiscard]] std::int64_t firstTested() const { return start + (testsNext ? step : 0); }
  [[nodiscard]] spv::Op comparison(Order order) const {
    const Scalar other = isSigned(type.scalar) ? Scalar::Uint : Scalar::Int;
    return comparisonFor(order, comparesWithOtherSign ? other : type.scalar);
  }
};

Induction drawInduction(Composer& composer, bool testsAtLatch, bool mayRunLong);
// A few trips between small constants.
Induction drawRegularInduction(Random random);
// Any ends, order and kind of step with which the loop happens to end soon.
Induction drawIrregularInduction(Composer& composer, Random& random, bool testsAtLatch,
                                 bool mayRunLong);

}  // namespace cfgsmith::operations
