// Integer operations that shaders seldom have, each on operands for which Vulkan defines it.
#include "emit/program/operations/operations.hpp"

namespace cfgsmith::operations {

ValueId drawRareCombination(Composer& composer, Random& random, Arguments inputs) {
  using enum spv::Op;
  const ValueId left = inputs[0];
  const ValueId right = inputs[1];
  const ValueType type = composer.typeOf(left);
  const bool hasSign = isSigned(type.scalar);
  const auto apply = [&](std::uint32_t opcode, Arguments operands) {
    return computeWithAnySigns(composer, opcode, type, operands);
  };
  const auto literal = [&](std::int64_t value) { return numeral(composer, type, value); };
  const auto lowBits = [&](ValueId value, std::int64_t mask) {
    return compute(composer, OpBitwiseAnd, type, {value, literal(mask)});
  };
  const auto divisor = [&] {
    return random.oneIn(2) ? literal(random.between(1, 8))
                           : compute(composer, OpIAdd, type, {lowBits(right, 7), literal(1)});
  };
  const auto withRight = [&](ValueId value) {
    return apply(random.pick(std::array{OpIAdd, OpISub, OpBitwiseXor}), {value, right});
  };
  switch (random.below(8)) {
    case 0: return apply(glsl(hasSign ? GLSLstd450SMin : GLSLstd450UMax), inputs);
    case 1: {
      const spv::Op down = hasSign ? OpShiftRightArithmetic : OpShiftRightLogical;
      return apply(random.oneIn(2) ? OpShiftLeftLogical : down, {left, lowBits(right, 31)});
    }
    case 2: {
      const bool divides = random.oneIn(2);
      if (!hasSign) return apply(divides ? OpUDiv : OpUMod, {left, divisor()});
      if (divides) return apply(OpSDiv, {left, literal(-2 - std::int64_t{random.below(7)})});
      // Vulkan leaves a remainder undefined if either operand is negative.
      const spv::Op remainder = random.oneIn(2) ? OpSRem : OpSMod;
      return apply(remainder, {lowBits(left, 0x7fffffff), divisor()});
    }
    case 3: {
      const std::int64_t least = std::int64_t{random.below(9)} - (hasSign ? 8 : 0);
      return withRight(apply(glsl(hasSign ? GLSLstd450SClamp : GLSLstd450UClamp),
                             {left, literal(least), literal(least + random.below(20))}));
    }
    case 4: {
      const std::uint32_t offset = random.below(random.oneIn(2) ? 4 : 32);
      return withRight(apply(hasSign ? OpBitFieldSExtract : OpBitFieldUExtract,
                             {left, literal(offset), literal(random.between(1, 32 - offset))}));
    }
    case 5: return withRight(apply(random.oneIn(2) ? OpSNegate : OpNot, {left}));
    default: break;
  }
  const auto unary =
      std::to_array<std::uint32_t>({OpBitCount, OpBitReverse, glsl(GLSLstd450FindILsb),
                                    glsl(hasSign ? GLSLstd450FindSMsb : GLSLstd450FindUMsb),
                                    glsl(GLSLstd450SAbs), glsl(GLSLstd450SSign)});
  return withRight(apply(unary[random.below(hasSign ? 6 : 4)], {left}));
}

}  // namespace cfgsmith::operations
