// Integer operations that shaders seldom have, each on operands for which Vulkan defines it.
#include <bit>

#include "emit/program/operations/operations.hpp"

namespace cfgsmith::operations {
namespace {

using Bits = std::uint64_t;

Bits highestBitOf(Bits bits) { return static_cast<Bits>(std::bit_width(bits)) - 1; }

}  // namespace

Bits rareLane(std::uint32_t opcode, Bits a, Bits b, Bits c) {
  const std::int64_t signedA = signExtended(a, Scalar::Int);
  const std::int64_t signedB = signExtended(b, Scalar::Int);
  switch (opcode) {
    case spv::OpSNegate: return 0 - a;
    case spv::OpNot: return ~a;
    case spv::OpSRem:
    case spv::OpSMod: return a % b;
    case spv::OpBitCount: return static_cast<Bits>(std::popcount(a));
    case spv::OpBitReverse: {
      Bits reversed = 0;
      for (int bit = 0; bit < 32; ++bit) reversed |= (a >> bit & 1) << (31 - bit);
      return reversed;
    }
    case spv::OpBitFieldUExtract: return a << (64 - b - c) >> (64 - c);
    case spv::OpBitFieldSExtract:
      return static_cast<Bits>(static_cast<std::int64_t>(a << (64 - b - c)) >> (64 - c));
    case glsl(GLSLstd450SAbs): return static_cast<Bits>(std::abs(signedA));
    case glsl(GLSLstd450SSign): return static_cast<Bits>(std::clamp<std::int64_t>(signedA, -1, 1));
    case glsl(GLSLstd450UMax): return std::max(a, b);
    case glsl(GLSLstd450UClamp): return std::clamp(a, b, c);
    case glsl(GLSLstd450SClamp):
      return static_cast<Bits>(std::clamp(signedA, signedB, signExtended(c, Scalar::Int)));
    case glsl(GLSLstd450FindILsb):
      return a == 0 ? ~Bits{0} : static_cast<Bits>(std::countr_zero(a));
    case glsl(GLSLstd450FindUMsb): return highestBitOf(a);
    case glsl(GLSLstd450FindSMsb):
      return highestBitOf(static_cast<Bits>(std::max(signedA, ~signedA)));
    default: throw std::logic_error("an operation on integers has no meaning");
  }
}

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
