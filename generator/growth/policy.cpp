#include "generator/growth/policy.hpp"

namespace cfgsmith {

Policy Policy::draw(const Style& style, BlockId size, Random& random) {
  constexpr std::array<std::uint32_t, 8> kWeights{0, 1, 2, 4, 4, 8, 16, 32};
  constexpr std::array<std::uint32_t, 6> kChances{0, 10, 25, 40, 60, 90};
  constexpr std::array<std::uint32_t, 4> kDepths{4, 12, 48, 200};
  constexpr BlockId kLargestCareless = 40;
  Policy policy{style};
  for (std::uint32_t& weight : policy.weights) weight = random.pick(kWeights);
  if (style.moreInteresting) policy.weights[Loop] += 2;
  policy.maxDepth = random.pick(kDepths);
  for (std::uint32_t* chance : {&policy.deep, &policy.flat, &policy.returns, &policy.joins,
                                &policy.forks, &policy.repeats, &policy.longContinues}) {
    *chance = random.pick(kChances);
  }
  // Blocks spent outside constructs would leave no room for depth.
  if (policy.deep == kChances.back())
    policy.weights[Link] = policy.weights[ExitFork] = policy.flat = 0;
  policy.repeats = style.vibrant ? 0 : policy.repeats / 2;
  policy.avoidsQuirks = size > kLargestCareless || random.oneIn(2);
  return policy;
}

}  // namespace cfgsmith
