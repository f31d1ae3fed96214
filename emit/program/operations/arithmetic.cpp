// Instructions that compute each lane from the same lane of their operands.
#include <cmath>

#include "emit/program/operations/operations.hpp"

namespace cfgsmith::operations {
namespace {

using Bits = std::uint64_t;

Bits floatLane(std::uint32_t opcode, float a, float b, float c) {
  switch (opcode) {
    case spv::OpFAdd: return bitsOf(a + b);
    case spv::OpFSub: return bitsOf(a - b);
    case spv::OpFMul: return bitsOf(a * b);
    case glsl(GLSLstd450FAbs): return bitsOf(std::abs(a));
    case glsl(GLSLstd450Floor): return bitsOf(std::floor(a));
    case glsl(GLSLstd450FMin): return bitsOf(std::min(a, b));
    case glsl(GLSLstd450FMax): return bitsOf(std::max(a, b));
    case glsl(GLSLstd450FClamp): return bitsOf(std::clamp(a, b, c));
    case spv::OpConvertFToS: return static_cast<Bits>(static_cast<std::int64_t>(a));
    case spv::OpFOrdLessThan: return Bits{a < b};
    case spv::OpFOrdLessThanEqual: return Bits{a <= b};
    case spv::OpFOrdGreaterThan: return Bits{a > b};
    case spv::OpFOrdGreaterThanEqual: return Bits{a >= b};
    case spv::OpFOrdEqual: return Bits{a == b};
    case spv::OpFUnordNotEqual: return Bits{a != b};
    default: throw std::logic_error("an operation on floats has no meaning");
  }
}

[[gnu::always_inline]] inline Bits laneOf(std::uint32_t opcode, Scalar operands, Bits a, Bits b,
                                          Bits c) {
  if (operands == Scalar::Float) return floatLane(opcode, floatFrom(a), floatFrom(b), floatFrom(c));
  const std::int64_t signedA = signExtended(a, operands);
  const std::int64_t signedB = signExtended(b, operands);
  switch (opcode) {
    case spv::OpBitcast:
    case spv::OpUConvert: return a;
    case spv::OpSConvert: return static_cast<Bits>(signedA);
    case spv::OpConvertUToF: return bitsOf(static_cast<float>(a));
    case spv::OpIAdd: return a + b;
    case spv::OpISub: return a - b;
    case spv::OpIMul: return a * b;
    case spv::OpUDiv: return a / b;
    case spv::OpSDiv: return static_cast<Bits>(signedA / signedB);
    case spv::OpUMod: return a % b;
    case spv::OpShiftLeftLogical: return a << b;
    case spv::OpShiftRightLogical: return a >> b;
    case spv::OpShiftRightArithmetic: return static_cast<Bits>(signedA >> b);
    case spv::OpLogicalAnd:
    case spv::OpBitwiseAnd: return a & b;
    case spv::OpLogicalOr:
    case spv::OpBitwiseOr: return a | b;
    case spv::OpLogicalNotEqual:
    case spv::OpBitwiseXor: return a ^ b;
    case spv::OpLogicalNot: return a ^ 1;
    case glsl(GLSLstd450UMin): return std::min(a, b);
    case glsl(GLSLstd450SMax): return static_cast<Bits>(std::max(signedA, signedB));
    case glsl(GLSLstd450SMin): return static_cast<Bits>(std::min(signedA, signedB));
    case spv::OpLogicalEqual:
    case spv::OpIEqual: return Bits{a == b};
    case spv::OpINotEqual: return Bits{a != b};
    case spv::OpULessThan: return Bits{a < b};
    case spv::OpULessThanEqual: return Bits{a <= b};
    case spv::OpUGreaterThan: return Bits{a > b};
    case spv::OpUGreaterThanEqual: return Bits{a >= b};
    case spv::OpSLessThan: return Bits{signedA < signedB};
    case spv::OpSLessThanEqual: return Bits{signedA <= signedB};
    case spv::OpSGreaterThan: return Bits{signedA > signedB};
    case spv::OpSGreaterThanEqual: return Bits{signedA >= signedB};
    default: return rareLane(opcode, a, b, c);
  }
}

// The subject is the opcode, and the literal the Scalar of the first operand.
Datum evaluateLanes(const Operation& operation, Evaluator& evaluator) {
  const Datum& a = evaluator[operation.inputs[0]];
  const Datum& b = evaluator[operation.inputs[1]];
  const Datum& c = evaluator[operation.inputs[2]];
  const auto operands = static_cast<Scalar>(operation.literal);
  Datum result{};
  for (std::uint32_t lane = 0; lane < operation.type.lanes; ++lane) {
    result.setLane(operation.type.scalar, lane,
                   laneOf(operation.subject, operands, a.lane(operands, lane),
                          b.lane(operands, lane), c.lane(operands, lane)));
  }
  return result;
}

Id writeLanes(const Operation& operation, FunctionWriter& writer) {
  constexpr std::uint32_t kFirstExtended = glsl(GLSLstd450Bad);
  if (operation.subject < kFirstExtended)
    return writer.onInputs(static_cast<spv::Op>(operation.subject), operation);
  return writer.onInputs(spv::OpExtInst, operation,
                         {writer.shared.glsl, operation.subject - kFirstExtended});
}

constexpr OperationKind kArithmetic{evaluateLanes, writeLanes};

constexpr OperationKind kSelection{[](const Operation& operation, Evaluator& evaluator) {
                                     const bool holds = evaluator[operation.inputs[0]].word() != 0;
                                     Datum chosen{};
                                     chosen.assign(evaluator[operation.inputs[holds ? 1 : 2]],
                                                   operation.type);
                                     return chosen;
                                   },
                                   writeLanes};

// The same as kArithmetic, for one opcode on scalars that have no sign or can ignore it.
template <spv::Op Opcode>
constexpr OperationKind kOnWords{[](const Operation& operation, Evaluator& evaluator) {
                                   return Datum{static_cast<std::uint32_t>(laneOf(
                                       Opcode, Scalar::Uint, evaluator[operation.inputs[0]].word(),
                                       evaluator[operation.inputs[1]].word(), 0))};
                                 },
                                 writeLanes};

// Most of what a test computes is one of a few operations on words.
const OperationKind& kindFor(std::uint32_t opcode, ValueType operands) {
  if (opcode == spv::OpSelect) return kSelection;
  if (!isWord(operands)) return kArithmetic;
  switch (opcode) {
    case spv::OpBitcast: return kOnWords<spv::OpBitcast>;
    case spv::OpIAdd: return kOnWords<spv::OpIAdd>;
    case spv::OpIMul: return kOnWords<spv::OpIMul>;
    case spv::OpIEqual: return kOnWords<spv::OpIEqual>;
    case spv::OpINotEqual: return kOnWords<spv::OpINotEqual>;
    case spv::OpBitwiseAnd: return kOnWords<spv::OpBitwiseAnd>;
    case spv::OpShiftRightLogical: return kOnWords<spv::OpShiftRightLogical>;
    default: return kArithmetic;
  }
}

constexpr OperationKind kSpecOperation{
    evaluateLanes,
    [](const Operation& operation, FunctionWriter& writer) {
      // As an argument, it would get its id before or after the operands, by compiler.
      const Id type = writer.typeOf(operation.type);
      return writer.module.global(
          spv::OpSpecConstantOp, type,
          {operation.subject, writer[operation.inputs[0]], writer[operation.inputs[1]]});
    },
    Role::Constant};

ValueId asWord(Composer& composer, ValueId value) {
  switch (composer.typeOf(value).scalar) {
    case Scalar::Uint: return value;
    case Scalar::Int: return compute(composer, spv::OpBitcast, kUint, {value});
    case Scalar::Short: return asWord(composer, compute(composer, spv::OpSConvert, kInt, {value}));
    case Scalar::Bool:
      return compute(composer, spv::OpSelect, kUint,
                     {value, number(composer, 1), number(composer, 0)});
    case Scalar::Float: {
      // Not its bits, since a zero may have either sign.
      const ValueId quarters =
          compute(composer, spv::OpFMul, kFloat, {value, numeral(composer, kFloat, 4)});
      return asWord(composer, compute(composer, spv::OpConvertFToS, kInt, {quarters}));
    }
    case Scalar::Long: break;
  }
  const ValueId high =
      compute(composer, spv::OpShiftRightLogical, kLong, {value, number(composer, 32)});
  return compute(composer, spv::OpUConvert, kUint,
                 {compute(composer, spv::OpIAdd, kLong, {value, high})});
}

}  // namespace

ValueId compute(Composer& composer, std::uint32_t opcode, ValueType type, Arguments inputs) {
  const ValueType operands = composer.typeOf(inputs[0]);
  return composer.add({&kindFor(opcode, operands), type, inputs, opcode,
                       static_cast<std::uint64_t>(operands.scalar)});
}

std::uint64_t folded(std::uint32_t opcode, Scalar operands, std::uint64_t left,
                     std::uint64_t right) {
  return truncated(laneOf(opcode, operands, left, right, 0), operands);
}

ValueId computeOnce(Composer& composer, spv::Op op, ValueType type, Arguments inputs) {
  composer.use(Feature::SpecOperations);
  return composer.add(
      {&kSpecOperation, type, inputs, op, static_cast<std::uint64_t>(Scalar::Uint)});
}

spv::Op comparisonFor(Order order, Scalar operands) {
  using enum spv::Op;
  // Unsigned, signed and float.
  constexpr std::array<std::array<spv::Op, 3>, 6> kComparisons{
      {{OpULessThan, OpSLessThan, OpFOrdLessThan},
       {OpULessThanEqual, OpSLessThanEqual, OpFOrdLessThanEqual},
       {OpUGreaterThan, OpSGreaterThan, OpFOrdGreaterThan},
       {OpUGreaterThanEqual, OpSGreaterThanEqual, OpFOrdGreaterThanEqual},
       {OpIEqual, OpIEqual, OpFOrdEqual},
       {OpINotEqual, OpINotEqual, OpFUnordNotEqual}}};
  const std::size_t column = operands == Scalar::Float ? 2 : isSigned(operands) ? 1 : 0;
  return kComparisons[static_cast<std::size_t>(order)][column];
}

ValueId compare(Composer& composer, Order order, Arguments inputs) {
  return computeWithAnySigns(composer, comparisonFor(order, composer.typeOf(inputs[0]).scalar),
                             kBool, inputs);
}

ValueId converted(Composer& composer, ValueId value, ValueType type) {
  constexpr std::uint64_t kIntoBothHalves = 0x1'0000'0003;
  if (composer.typeOf(value) == type) return value;
  const ValueId word = asWord(composer, value);
  switch (type.scalar) {
    case Scalar::Uint: return word;
    case Scalar::Int: return compute(composer, spv::OpBitcast, type, {word});
    case Scalar::Short: return compute(composer, spv::OpSConvert, type, {word});
    case Scalar::Bool:
      return compare(composer, Order::Unequal, {masked(composer, word, 1), number(composer, 0)});
    case Scalar::Float:
      return compute(composer, spv::OpConvertUToF, type, {masked(composer, word, 255)});
    case Scalar::Long: break;
  }
  return compute(composer, spv::OpIMul, type,
                 {compute(composer, spv::OpUConvert, type, {word}),
                  constant(composer, type, kIntoBothHalves)});
}

}  // namespace cfgsmith::operations
