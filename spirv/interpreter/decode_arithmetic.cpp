// Instructions on scalars and vectors.
#include <algorithm>

#include "spirv/interpreter/decoder.hpp"

namespace cfgsmith::interpreter {
namespace {

bool byComponent(Decoder& decoder, const Expression& expression, Operation operation, Ids inputs) {
  if (operation == nullptr) return false;
  const Type& type = decoder.types[expression.type];
  // What OpSelect picks may be a struct, whose scalars have no one width.
  const std::uint8_t resultWidth = expression.op == spv::OpSelect ? 64 : type.width;
  for (std::uint32_t index = 0; index < type.cells; ++index) {
    std::array<Slot, 4> slots{};
    for (std::size_t input = 0; input < inputs.size(); ++input)
      slots[input] = decoder.component(inputs[input], index);
    decoder.compute(expression.result + index, operation, slots, decoder.typeOf(inputs[0]).width,
                    resultWidth);
  }
  return true;
}

bool extendedInstruction(Decoder& decoder, const Expression& expression) {
  const InstructionSet set = decoder.sets[expression.operands[0]];
  if (set != InstructionSet::Glsl) return set == InstructionSet::NonSemantic;
  const std::uint32_t number = expression.operands[1];
  const Operation onIntegers = integerFunction(number);
  return byComponent(decoder, expression,
                     onIntegers != nullptr ? onIntegers : floatFunction(number),
                     expression.operands.subspan(2));
}

// Combines what `term` gives for each component of the first operand.
template <class Term>
void acrossComponents(Decoder& decoder, const Expression& expression, spv::Op combine, Term term) {
  const Type& vector = decoder.typeOf(expression.operands[0]);
  Slot total = term(0);
  for (std::uint32_t index = 1; index < vector.cells; ++index)
    total = decoder.computed(combine, {total, term(index)}, vector.width);
  decoder.copy(expression.result, total);
}

// The first component has the lowest bits.
void bitcast(Decoder& decoder, const Expression& expression) {
  const Type& to = decoder.types[expression.type];
  const Type& from = decoder.typeOf(expression.operands[0]);
  const Slot source = decoder.slotOf(expression.operands[0]);
  if (from.width == to.width) return decoder.copy(expression.result, source, to.cells);
  const std::uint8_t piece = std::min(from.width, to.width);
  for (std::uint32_t bit = 0; bit < to.cells * to.width; bit += piece) {
    const Slot bits =
        decoder.computed(spv::OpShiftRightLogical,
                         {source + bit / from.width, decoder.constant(bit % from.width)}, 64);
    const Slot result = expression.result + bit / to.width;
    decoder.compute(result, coreOperation(spv::OpBitFieldInsert),
                    {result, bits, decoder.constant(bit % to.width), decoder.constant(piece)},
                    to.width, to.width);
  }
}

}  // namespace

bool decodeArithmetic(Decoder& decoder, const Expression& expression) {
  const Ids operands = expression.operands;
  switch (expression.op) {
    case spv::OpExtInst: return extendedInstruction(decoder, expression);
    case spv::OpBitcast: bitcast(decoder, expression); return true;
    case spv::OpAny:
    case spv::OpAll:
      acrossComponents(decoder, expression,
                       expression.op == spv::OpAny ? spv::OpLogicalOr : spv::OpLogicalAnd,
                       [&](std::uint32_t index) { return decoder.component(operands[0], index); });
      return true;
    case spv::OpDot:
      acrossComponents(decoder, expression, spv::OpFAdd, [&](std::uint32_t index) {
        return decoder.computed(
            spv::OpFMul,
            {decoder.component(operands[0], index), decoder.component(operands[1], index)},
            decoder.types[expression.type].width);
      });
      return true;
    default: return byComponent(decoder, expression, coreOperation(expression.op), operands);
  }
}

}  // namespace cfgsmith::interpreter
