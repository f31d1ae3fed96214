// Sums of multiples of regular loops' counters, which a compiler can follow from trip to trip.
#include <ranges>

#include "emit/program/operations/operations.hpp"

namespace cfgsmith::operations {
namespace {

// An integer, with the least and greatest values that it can have.
struct Ranged {
  ValueId value;
  std::int64_t lowest;
  std::int64_t highest;
};

// Its values lie within `width` of each other, if any counter's do.
std::optional<Ranged> drawSum(Composer& composer, std::int64_t width) {
  std::optional<Ranged> sum;
  for (const Sweep& sweep : composer.sweeps | std::views::reverse) {
    const std::int64_t factor = composer.random.pick(std::array{1, 1, 1, 1, -1, 2, -2});
    const auto [lowest, highest] = std::minmax({factor * sweep.lowest, factor * sweep.highest});
    const bool isWanted = sum ? composer.random.oneIn(3) : !composer.random.oneIn(5);
    if (!isWanted || highest - lowest > width) continue;
    width -= highest - lowest;
    ValueId term = read(composer, sweep.counter);
    const ValueType type = composer.typeOf(term);
    if (factor != 1)
      term = compute(composer, spv::OpIMul, type, {term, numeral(composer, type, factor)});
    if (sum)
      term = compute(composer, spv::OpIAdd, type, {term, converted(composer, sum->value, type)});
    sum = {term, lowest + (sum ? sum->lowest : 0), highest + (sum ? sum->highest : 0)};
  }
  return sum;
}

ValueId shifted(Composer& composer, ValueId value, std::int64_t offset) {
  if (offset == 0) return value;
  const ValueType type = composer.typeOf(value);
  return compute(composer, offset < 0 ? spv::OpISub : spv::OpIAdd, type,
                 {value, numeral(composer, type, std::abs(offset))});
}

}  // namespace

ValueId drawAffineIndex(Composer& composer, std::uint32_t bound) {
  const std::optional<Ranged> sum = drawSum(composer, bound - 1);
  if (!sum) return numeral(composer, kInt, composer.random.below(bound));
  const auto room = static_cast<std::size_t>(bound - (sum->highest - sum->lowest));
  const std::int64_t lowest = composer.random.oneIn(2) ? 0 : composer.random.below(room);
  return shifted(composer, sum->value, lowest - sum->lowest);
}

ValueId drawAffineCondition(Composer& composer) {
  constexpr std::int64_t kAnyWidth = 64;
  const std::optional<Ranged> sum = drawSum(composer, kAnyWidth);
  if (!sum) return drawCondition(composer);
  const auto values = static_cast<std::size_t>(sum->highest - sum->lowest + 1);
  Arguments sides{sum->value, numeral(composer, composer.typeOf(sum->value),
                                      sum->lowest + composer.random.below(values))};
  if (composer.random.oneIn(4)) std::swap(sides[0], sides[1]);
  return compare(composer, static_cast<Order>(composer.random.below(6)), sides);
}

}  // namespace cfgsmith::operations
