// Draws expressions that are defined for every value of their operands, so that a program is free
// of undefined behaviour on whatever path it takes.
#include "emit/program/operations/operations.hpp"

namespace cfgsmith::operations {
namespace {

// Rounding never happens, so neither fusing nor reordering can change a result.
ValueId floatCombination(Composer& composer, ValueType type, ValueId left, ValueId right) {
  const auto arithmetic = [&](spv::Op op, ValueId other) {
    const ValueId value = compute(composer, op, type, {left, other});
    if (composer.tries(Feature::Decorations, 2))
      composer.program.operations[value].decoration = spv::DecorationNoContraction;
    return value;
  };
  ValueId wide = kNoValue;
  switch (composer.random.below(8)) {
    case 0: return compute(composer, glsl(GLSLstd450FMin), type, {left, right});
    case 1: return compute(composer, glsl(GLSLstd450FMax), type, {left, right});
    case 2:
      return compute(composer, glsl(GLSLstd450Floor), type,
                     {arithmetic(spv::OpFMul, constant(composer, type, bitsOf(0.5F)))});
    case 3:
      wide = arithmetic(spv::OpFMul,
                        numeral(composer, type, composer.random.pick(std::array{-2, -1, 2, 3})));
      break;
    case 4:
    case 5: wide = arithmetic(spv::OpFSub, right); break;
    default: wide = arithmetic(spv::OpFAdd, right);
  }
  return compute(
      composer, glsl(GLSLstd450FClamp), type,
      {wide, numeral(composer, type, -kLargestFloat), numeral(composer, type, kLargestFloat)});
}

ValueId integerCombination(Composer& composer, ValueType type, ValueId left, ValueId right) {
  using enum spv::Op;
  const bool hasSign = isSigned(type.scalar);
  if (auto random = isWord(type) ? composer.triesAside(Feature::RareOperations, 2) : std::nullopt)
    return drawRareCombination(composer, *random, {left, right});
  if (composer.random.oneIn(6)) {
    // These are defined only for some right operands.
    const spv::Op op = composer.random.pick(
        hasSign ? std::array{OpShiftLeftLogical, OpShiftRightArithmetic, OpSDiv, OpIMul}
                : std::array{OpShiftLeftLogical, OpShiftRightLogical, OpUDiv, OpUMod});
    return computeWithAnySigns(composer, op, type,
                               {left, constant(composer, type, composer.random.between(2, 7))});
  }
  // Mostly those that lose nothing of either operand.
  const std::uint32_t opcode = composer.random.pick(std::to_array<std::uint32_t>(
      {OpIAdd, OpIAdd, OpIAdd, OpIAdd, OpISub, OpISub, OpBitwiseXor, OpBitwiseXor, OpBitwiseXor,
       OpIMul, OpBitwiseAnd, OpBitwiseOr, glsl(hasSign ? GLSLstd450SMax : GLSLstd450UMin)}));
  return computeWithAnySigns(composer, opcode, type, {left, right});
}

// From a variable, in its own type.
ValueId drawScalar(Composer& composer, std::optional<ValueType> wanted) {
  const ValueId inherited = composer.fromDominator(composer.lastAssigned);
  const bool keepsType = !composer.random.oneIn(4) && wanted;
  const PoolVariable* entry = composer.pick([&](const PoolVariable& candidate) {
    return candidate.isOperand &&
           (!keepsType || composer.variable(candidate).type.scalar == wanted->scalar);
  });
  if (entry == nullptr)
    entry = composer.pick([](const PoolVariable& any) { return any.isOperand; });
  if (inherited != kNoValue && composer.tries(Feature::DominatingUses, 3)) return inherited;
  if (composer.random.oneIn(10) || entry == nullptr) return inputWord(composer);
  const ValueType type = composer.variable(*entry).type;
  if (type.isComposite()) return drawLaneOf(composer, entry->id);
  const ValueId value = read(composer, entry->id);
  return type == kPointer ? load(composer, value) : value;
}

ValueId drawComparison(Composer& composer) {
  const ValueId left = drawScalar(composer, std::nullopt);
  const ValueType type = composer.typeOf(left);
  if (type == kBool) return left;
  const auto order = static_cast<Order>(composer.random.below(6));
  const std::uint32_t way = composer.random.below(3);
  if (way == 0) return compare(composer, order, {left, drawOperand(composer, type)});
  if (way == 1 || type == kFloat)
    return compare(composer, order, {left, drawLiteral(composer, type)});
  const ValueId few =
      compute(composer, spv::OpBitwiseAnd, type, {left, constant(composer, type, 3)});
  return compare(composer, order, {few, constant(composer, type, composer.random.between(1, 2))});
}

}  // namespace

ValueId drawLiteral(Composer& composer, ValueType type) {
  Random& random = composer.random;
  if (type.scalar == Scalar::Bool) return constant(composer, type, random.below(2));
  if (type.scalar == Scalar::Float)
    return constant(composer, type, bitsOf(static_cast<float>(random.below(49)) / 4 - 4));
  const std::uint64_t half = std::uint64_t{1} << (widthOf(type.scalar) - 1);
  const std::uint64_t small = random.below(10);
  const std::uint64_t bits =
      random.oneIn(5) ? random.pick(std::array{~small, half - small, random.next()}) : small;
  if (isWord(type) && composer.tries(Feature::SpecOperations, 3))
    return specExpression(composer, type, static_cast<std::uint32_t>(bits));
  return constant(composer, type, bits);
}

ValueId drawOperand(Composer& composer, ValueType type) {
  return converted(composer, drawScalar(composer, type), type);
}

ValueId drawCombination(Composer& composer, Arguments inputs) {
  const ValueType type = composer.typeOf(inputs[0]);
  if (type.scalar == Scalar::Float) return floatCombination(composer, type, inputs[0], inputs[1]);
  if (type != kBool) return integerCombination(composer, type, inputs[0], inputs[1]);
  using enum spv::Op;
  const spv::Op op = composer.random.pick(std::array{
      OpLogicalAnd, OpLogicalOr, OpLogicalAnd, OpLogicalOr, OpLogicalEqual, OpLogicalNotEqual});
  return compute(composer, op, type, inputs);
}

ValueId drawExpression(Composer& composer, ValueType type) {
  const auto term = [&] {
    return composer.random.oneIn(3) ? drawLiteral(composer, type) : drawOperand(composer, type);
  };
  if (composer.tries(Feature::Selects, 2))
    return compute(composer, spv::OpSelect, type, {drawCondition(composer), term(), term()});
  if (type == kBool) return drawCondition(composer);
  if (composer.random.oneIn(2)) return term();
  return drawCombination(composer, {drawOperand(composer, type), term()});
}

ValueId drawCondition(Composer& composer) {
  ValueId value = composer.tries(Feature::Booleans, 2) ? drawOperand(composer, kBool)
                                                       : drawComparison(composer);
  if (composer.tries(Feature::Booleans, 3))
    value = drawCombination(composer, {value, drawComparison(composer)});
  return composer.random.oneIn(6) ? compute(composer, spv::OpLogicalNot, kBool, {value}) : value;
}

ValueId drawIndex(Composer& composer, std::uint32_t bound) {
  return below(composer, converted(composer, drawScalar(composer, std::nullopt), kUint), bound);
}

ValueId below(Composer& composer, ValueId word, std::uint32_t bound) {
  if (std::has_single_bit(bound)) return masked(composer, word, bound - 1);
  return compute(composer, spv::OpUMod, kUint, {word, number(composer, bound)});
}

}  // namespace cfgsmith::operations
