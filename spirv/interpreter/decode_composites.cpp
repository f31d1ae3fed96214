// Instructions that only move scalars between values.
#include "spirv/interpreter/decoder.hpp"

namespace cfgsmith::interpreter {
namespace {

std::uint32_t offsetAlong(const Decoder& decoder, std::uint32_t type, Ids indices) {
  std::uint32_t offset = 0;
  for (const std::uint32_t index : indices) {
    const Part part = decoder.partOf(type, index);
    type = part.type;
    offset += part.offset;
  }
  return offset;
}

void shuffleVectors(Decoder& decoder, const Expression& expression) {
  constexpr std::uint32_t kUndefinedComponent = ~0U;
  const Ids operands = expression.operands;
  const Type& first = decoder.typeOf(operands[0]);
  Slot result = expression.result;
  for (const std::uint32_t index : operands.subspan(2)) {
    decoder.copy(result++, index == kUndefinedComponent ? decoder.undefinedOf(first.element)
                           : index < first.cells
                               ? decoder.slotOf(operands[0]) + index
                               : decoder.slotOf(operands[1]) + index - first.cells);
  }
}

// Copies a cell if the value `index` equals `wanted`.
void copyIfAt(Decoder& decoder, std::uint32_t index, std::uint32_t wanted, Slot to, Slot from) {
  const Slot matches =
      decoder.computed(spv::OpIEqual, {decoder.slotOf(index), decoder.constant(wanted)}, 64);
  decoder.compute(to, coreOperation(spv::OpSelect), {matches, from, to}, 1, 64);
}

}  // namespace

bool decodeComposite(Decoder& decoder, const Expression& expression) {
  const auto& [op, operands, type, result] = expression;
  const std::uint32_t cells = decoder.types[type].cells;
  switch (op) {
    case spv::OpUndef: decoder.copy(result, decoder.undefinedOf(type), cells); break;
    case spv::OpCopyObject:
    case spv::OpCopyLogical: decoder.copy(result, decoder.slotOf(operands[0]), cells); break;
    case spv::OpCompositeConstruct: {
      Slot next = result;
      for (const std::uint32_t part : operands) {
        decoder.copy(next, decoder.slotOf(part), decoder.typeOf(part).cells);
        next += decoder.typeOf(part).cells;
      }
      break;
    }
    case spv::OpCompositeExtract: {
      const Value& whole = decoder.values[operands[0]];
      decoder.copy(result, whole.slot + offsetAlong(decoder, whole.type, operands.subspan(1)),
                   cells);
      break;
    }
    case spv::OpCompositeInsert:
      decoder.copy(result, decoder.slotOf(operands[1]), cells);
      decoder.copy(result + offsetAlong(decoder, type, operands.subspan(2)),
                   decoder.slotOf(operands[0]), decoder.typeOf(operands[0]).cells);
      break;
    case spv::OpVectorShuffle: shuffleVectors(decoder, expression); break;
    case spv::OpVectorExtractDynamic:
      decoder.copy(result, decoder.undefinedOf(type));
      for (std::uint32_t index = 0; index < decoder.typeOf(operands[0]).cells; ++index)
        copyIfAt(decoder, operands[1], index, result, decoder.slotOf(operands[0]) + index);
      break;
    case spv::OpVectorInsertDynamic:
      decoder.copy(result, decoder.slotOf(operands[0]), cells);
      for (std::uint32_t index = 0; index < cells; ++index)
        copyIfAt(decoder, operands[2], index, result + index, decoder.slotOf(operands[1]));
      break;
    default: return false;
  }
  return true;
}

}  // namespace cfgsmith::interpreter
