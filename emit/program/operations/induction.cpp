#include "emit/program/operations/induction.hpp"

namespace cfgsmith::operations {
namespace {

// The range to count in. A Long counts across the middle of its word pair.
std::pair<std::int64_t, std::int64_t> rangeOf(Scalar scalar) {
  if (scalar == Scalar::Float) return {-kLargestFloat, kLargestFloat};
  if (scalar == Scalar::Long) return {0, (std::int64_t{1} << 32) + 1};
  const std::int64_t values = std::int64_t{1} << widthOf(scalar);
  return isSigned(scalar) ? std::pair(-values / 2, values / 2 - 1)
                          : std::pair(std::int64_t{0}, values - 1);
}

// Where the orders of signed and unsigned integers meet, and a few steps from there.
std::int64_t drawEnd(Random& random, Scalar scalar) {
  const std::uint64_t centre = random.oneIn(8) ? std::uint64_t{1} << (widthOf(scalar) - 1) : 0;
  const std::uint64_t distance = random.oneIn(4) ? 1U << random.below(7) : random.below(9);
  return signExtended(random.oneIn(4) ? centre - distance : centre + distance, scalar);
}

// Of an irregular loop with this input, or more than `most`.
std::uint32_t tripsOf(const Induction& form, std::uint32_t input, std::uint32_t most) {
  const Scalar scalar = form.type.scalar;
  const auto bits = [&](std::int64_t value, std::uint32_t added = 0) {
    return truncated(static_cast<std::uint64_t>(value) + added, scalar);
  };
  const auto next = [&](std::uint64_t value) {
    return folded(*form.irregularStep, scalar, value, bits(form.step));
  };
  const std::uint64_t limit = bits(form.limit, form.varies == Induction::End::Limit ? input : 0);
  std::uint64_t value = bits(form.start, form.varies == Induction::End::Start ? input : 0);
  if (form.testsNext) value = next(value);
  std::uint32_t trips = 0;
  for (; trips <= most && folded(form.comparison(form.stays), scalar, value, limit) != 0; ++trips)
    value = next(value);
  return trips;
}

ValueType drawWidth(Composer& composer, ValueType word) {
  if (composer.tries(Feature::Int16, 2)) word = kShort;
  return composer.tries(Feature::Int64, 2) ? kLong : word;
}

}  // namespace

Induction drawInduction(Composer& composer, bool testsAtLatch, bool mayRunLong) {
  using Bound = Induction::Bound;
  Random& random = composer.random;
  Induction form{drawWidth(composer, random.oneIn(3) ? kUint : kInt)};
  if (composer.tries(Feature::Floats, 2)) form.type = kFloat;
  form.bound =
      random.pick(std::array{Bound::Constant, Bound::Constant, Bound::Input, Bound::Outer});
  form.trips = random.oneIn(8) && mayRunLong ? random.between(5, 40) : random.between(1, 4);
  if (random.oneIn(16)) form.trips = 0;
  if (form.bound != Bound::Constant) form.trips = kVariableTrips - 1;
  if (form.bound == Bound::Constant && isWord(form.type) &&
      composer.tries(Feature::SpecConstants, 3))
    form.bound = Bound::Specialised;

  const auto [lowest, highest] = rangeOf(form.type.scalar);
  const std::int64_t size =
      random.pick(std::array<std::int64_t, 8>{1, 1, 1, 1, 2, 3, 7, highest / 64});
  const std::int64_t span = size * form.trips;
  const std::int64_t margin = random.oneIn(2) ? 0 : random.below(4);
  const std::int64_t bottom = random.pick(std::array<std::int64_t, 7>{
      0, 0, 0, margin, std::max(lowest, -span / 2 - 1), lowest + margin, highest - span - margin});
  const bool rises = !random.oneIn(3);
  form.step = rises ? size : -size;
  std::int64_t first = rises ? bottom : bottom + span;
  std::int64_t slack = 0;  // How far short of the last value the bound is.
  form.testsNext = testsAtLatch && !random.oneIn(3);

  form.stays = rises ? Order::Less : Order::Greater;
  const std::uint32_t way = random.below(5);
  if (way == 0) {
    form.stays = Order::Unequal;
    if (form.type != kFloat && random.oneIn(4)) first = rises ? highest - 1 : lowest + 1;
  } else if (form.trips > 0 &&
             (form.bound == Bound::Constant || form.bound == Bound::Specialised)) {
    const bool includesBound = way == 1;
    if (includesBound) form.stays = rises ? Order::LessOrEqual : Order::GreaterOrEqual;
    slack = random.below(static_cast<std::size_t>(size)) + (includesBound ? 1 : 0);
  }
  form.start = first - (form.testsNext ? form.step : 0);
  form.limit = first + form.step * form.trips + (rises ? -slack : slack);
  return form;
}

Induction drawRegularInduction(Random random) {
  Induction form{random.oneIn(4) ? kUint : kInt};
  form.trips = random.pick(std::array{1U, 2U, 3U, 3U, 4U, 4U});
  const std::int64_t size = random.oneIn(5) ? 2 : 1;
  const std::int64_t bottom = random.oneIn(4) ? random.below(4) : 0;
  const bool rises = !random.oneIn(4);
  form.step = rises ? size : -size;
  form.start = rises ? bottom : bottom + size * form.trips;
  form.limit = form.start + form.step * form.trips;
  form.stays = rises ? Order::Less : Order::Greater;
  if (random.oneIn(4)) {
    form.stays = rises ? Order::LessOrEqual : Order::GreaterOrEqual;
    form.limit += rises ? -1 : 1;
  }
  return form;
}

Induction drawIrregularInduction(Composer& composer, Random& random, bool testsAtLatch,
                                 bool mayRunLong) {
  using enum spv::Op;
  Induction form{drawWidth(composer, random.oneIn(2) ? kUint : kInt)};
  form.comparesWithOtherSign = composer.tries(Feature::MixedSigns, 2);
  using enum Induction::End;
  form.varies = composer.random.pick(std::array{Neither, Neither, Start, Limit});
  form.testsNext = testsAtLatch && !random.oneIn(3);
  const bool hasSign = isSigned(form.type.scalar);
  const spv::Op stepping =
      random.pick(std::array{OpIAdd, OpIAdd, OpIAdd, OpISub, OpIMul, OpShiftLeftLogical,
                             hasSign ? OpShiftRightArithmetic : OpShiftRightLogical});
  form.irregularStep = stepping;
  const bool mayBeNegative = stepping == OpIAdd || stepping == OpISub || stepping == OpIMul;
  const std::uint32_t most = mayRunLong && random.oneIn(4) ? 40 : 4;
  // Left to chance, most such loops would end at once.
  const std::uint32_t fewest = random.oneIn(5) ? 0 : 1;
  do {
    form.start = drawEnd(random, form.type.scalar);
    form.limit = drawEnd(random, form.type.scalar);
    form.step = random.between(1, 3);
    if (mayBeNegative && random.oneIn(3)) form.step = -form.step;
    form.stays = static_cast<Order>(random.below(6));
    form.trips = 0;
    for (std::uint32_t input = 0; input < kVariableTrips; ++input)
      form.trips = std::max(form.trips, tripsOf(form, input, most));
  } while (form.trips < fewest || form.trips > most);
  return form;
}

}  // namespace cfgsmith::operations
