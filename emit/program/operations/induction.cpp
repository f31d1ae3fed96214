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

}  // namespace

Induction drawInduction(Composer& composer, bool testsAtLatch, bool mayRunLong) {
  using Bound = Induction::Bound;
  Random& random = composer.random;
  Induction form{random.oneIn(3) ? kUint : kInt};
  for (const auto& [feature, type] :
       {std::pair(Feature::Int16, kShort), std::pair(Feature::Int64, kLong),
        std::pair(Feature::Floats, kFloat)}) {
    if (composer.tries(feature, 2)) form.type = type;
  }
  form.bound =
      random.pick(std::array{Bound::Constant, Bound::Constant, Bound::Input, Bound::Outer});
  form.trips = random.oneIn(8) && mayRunLong ? random.between(5, 40) : random.between(1, 4);
  if (random.oneIn(16)) form.trips = 0;
  if (form.bound != Bound::Constant) form.trips = kVariableTrips - 1;
  const bool is32Bit = form.type == kUint || form.type == kInt;
  if (form.bound == Bound::Constant && is32Bit && composer.tries(Feature::SpecConstants, 3))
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
  form.first = rises ? bottom : bottom + span;
  form.testsNext = testsAtLatch && !random.oneIn(3);

  form.stays = rises ? Order::Less : Order::Greater;
  const std::uint32_t way = random.below(5);
  if (way == 0) {
    form.stays = Order::Unequal;
    if (form.type != kFloat && random.oneIn(4)) form.first = rises ? highest - 1 : lowest + 1;
  } else if (form.trips > 0 &&
             (form.bound == Bound::Constant || form.bound == Bound::Specialised)) {
    const bool includesBound = way == 1;
    if (includesBound) form.stays = rises ? Order::LessOrEqual : Order::GreaterOrEqual;
    form.slack = random.below(static_cast<std::size_t>(size)) + (includesBound ? 1 : 0);
  }
  return form;
}

Induction drawRegularInduction(Random random) {
  Induction form{random.oneIn(4) ? kUint : kInt};
  form.trips = random.pick(std::array{1U, 2U, 3U, 3U, 4U, 4U});
  const std::int64_t size = random.oneIn(5) ? 2 : 1;
  const std::int64_t bottom = random.oneIn(4) ? random.below(4) : 0;
  const bool rises = !random.oneIn(4);
  form.step = rises ? size : -size;
  form.first = rises ? bottom : bottom + size * form.trips;
  form.stays = rises ? Order::Less : Order::Greater;
  if (random.oneIn(4)) {
    form.stays = rises ? Order::LessOrEqual : Order::GreaterOrEqual;
    form.slack = 1;
  }
  return form;
}

}  // namespace cfgsmith::operations
