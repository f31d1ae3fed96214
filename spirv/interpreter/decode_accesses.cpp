// Instructions on pointers, memory and the image.
#include <spirv/unified1/GLSL.std.450.h>

#include "spirv/interpreter/decoder.hpp"

namespace cfgsmith::interpreter {
namespace {

const Type& pointeeOf(const Decoder& decoder, std::uint32_t pointer) {
  return decoder.types[decoder.typeOf(pointer).element];
}

void loadThrough(Decoder& decoder, std::uint32_t pointer, Slot result) {
  const Value& value = decoder.values[pointer];
  const std::uint32_t cells = pointeeOf(decoder, pointer).cells;
  if (value.contents != 0) return decoder.copy(result, value.contents, cells);
  decoder.add({Action::Load, result, {value.slot}, cells});
}

void storeThrough(Decoder& decoder, std::uint32_t pointer, Slot source) {
  const Value& value = decoder.values[pointer];
  const std::uint32_t cells = pointeeOf(decoder, pointer).cells;
  if (value.contents != 0) return decoder.copy(value.contents, source, cells);
  decoder.add({Action::Store, 0, {value.slot, source}, cells});
}

void accessChain(Decoder& decoder, const Expression& expression, bool startsWithElement) {
  const Slot result = expression.result;
  Slot pointer = decoder.slotOf(expression.operands[0]);
  std::uint32_t type = decoder.typeOf(expression.operands[0]).element;
  const auto moveOn = [&](Slot index, std::uint8_t width, std::uint32_t stride,
                          std::uint32_t length) {
    decoder.add({Action::Index, result, {pointer, index, length}, stride, width});
    pointer = result;
  };
  for (const std::uint32_t index : expression.operands.subspan(1)) {
    const Type& whole = decoder.types[type];
    const std::uint8_t width = decoder.typeOf(index).width;
    if (std::exchange(startsWithElement, false)) {
      moveOn(decoder.slotOf(index), width, whole.cells, 0);
    } else if (whole.members.empty()) {
      type = whole.element;
      moveOn(decoder.slotOf(index), width, decoder.types[type].cells, whole.length);
    } else {
      const Part part =
          decoder.partOf(type, static_cast<std::uint32_t>(decoder.constantValue(index)));
      type = part.type;
      if (part.offset > 0) moveOn(kOneSlot, 32, part.offset, 0);
    }
  }
  if (pointer != result) decoder.copy(result, pointer);
}

void arrayLength(Decoder& decoder, const Expression& expression) {
  const std::uint32_t block = expression.operands[0];
  const Part array = decoder.partOf(decoder.typeOf(block).element, expression.operands[1]);
  const Slot start =
      decoder.computed(spv::OpIAdd, {decoder.slotOf(block), decoder.constant(array.offset)}, 64);
  const std::uint32_t stride = decoder.types[decoder.types[array.type].element].cells;
  decoder.add({Action::Length, expression.result, {start}, stride});
}

// There is only one image.
Slot texelPointer(Decoder& decoder, std::uint32_t coordinate) {
  const Slot x = decoder.slotOf(coordinate);
  const std::uint8_t width = decoder.typeOf(coordinate).width;
  const std::uint32_t columns = decoder.dispatch.invocations;
  const Slot image = decoder.constant(pointerTo(Space::Image, 0));
  const Slot texel = decoder.allocate(1);
  decoder.add({Action::Index, texel, {image, x + 1, decoder.dispatch.imageRows}, columns, width});
  decoder.add({Action::Index, texel, {texel, x, columns}, 1, width});
  return texel;
}

// Of the old value and the instruction's last operand, or 1 if it has none.
Operation atomicUpdate(std::uint32_t op) {
  switch (op) {
    case spv::OpAtomicExchange: return [](const Scalars& x) { return x.b; };
    case spv::OpAtomicCompareExchange:
      return [](const Scalars& x) { return x.a == x.b ? x.c : x.a; };
    case spv::OpAtomicIIncrement:
    case spv::OpAtomicIAdd: return integerOperation(spv::OpIAdd);
    case spv::OpAtomicIDecrement:
    case spv::OpAtomicISub: return integerOperation(spv::OpISub);
    case spv::OpAtomicSMin: return integerFunction(GLSLstd450SMin);
    case spv::OpAtomicUMin: return integerFunction(GLSLstd450UMin);
    case spv::OpAtomicSMax: return integerFunction(GLSLstd450SMax);
    case spv::OpAtomicUMax: return integerFunction(GLSLstd450UMax);
    case spv::OpAtomicAnd: return integerOperation(spv::OpBitwiseAnd);
    case spv::OpAtomicOr: return integerOperation(spv::OpBitwiseOr);
    case spv::OpAtomicXor: return integerOperation(spv::OpBitwiseXor);
    default: return nullptr;
  }
}

// No other invocation runs between these steps.
bool atomicAccess(Decoder& decoder, const Expression& expression) {
  const auto& [op, operands, type, result] = expression;
  const Operation update = atomicUpdate(op);
  if (update == nullptr && op != spv::OpAtomicLoad) return false;
  const std::uint8_t width = decoder.types[type].width;
  loadThrough(decoder, operands[0], result);
  if (update != nullptr) {
    const Slot last = operands.size() > 3 ? decoder.slotOf(operands.back()) : kOneSlot;
    const Slot replacement = operands.size() > 4 ? decoder.slotOf(operands[4]) : kZeroSlot;
    const Slot updated = decoder.allocate(1);
    decoder.compute(updated, update, {result, last, replacement}, width, width);
    storeThrough(decoder, operands[0], updated);
  }
  // Vulkan gives a helper invocation no result.
  decoder.compute(result, coreOperation(spv::OpSelect),
                  {kHelperSlot, decoder.undefinedOf(type), result}, 1, width);
  return true;
}

}  // namespace

bool decodeAccess(Decoder& decoder, const Expression& expression) {
  const auto& [op, operands, type, result] = expression;
  switch (op) {
    case spv::OpLoad: loadThrough(decoder, operands[0], result); break;
    case spv::OpStore: storeThrough(decoder, operands[0], decoder.slotOf(operands[1])); break;
    case spv::OpAtomicStore: storeThrough(decoder, operands[0], decoder.slotOf(operands[3])); break;
    case spv::OpCopyMemory: {
      const Slot value = decoder.allocate(pointeeOf(decoder, operands[1]).cells);
      loadThrough(decoder, operands[1], value);
      storeThrough(decoder, operands[0], value);
      break;
    }
    case spv::OpAccessChain:
    case spv::OpInBoundsAccessChain: accessChain(decoder, expression, false); break;
    case spv::OpPtrAccessChain: accessChain(decoder, expression, true); break;
    case spv::OpArrayLength: arrayLength(decoder, expression); break;
    case spv::OpImageTexelPointer: decoder.copy(result, texelPointer(decoder, operands[1])); break;
    case spv::OpImageRead:
      decoder.add({Action::Load, result, {texelPointer(decoder, operands[1])}});
      if (decoder.types[type].cells == 4) decoder.copy(result + 3, kOneSlot);
      break;
    case spv::OpImageWrite:
      decoder.add(
          {Action::Store, 0, {texelPointer(decoder, operands[1]), decoder.slotOf(operands[2])}});
      break;
    case spv::OpImageQuerySize:
      decoder.copy(result, decoder.constant(decoder.dispatch.invocations));
      decoder.copy(result + 1, decoder.constant(decoder.dispatch.imageRows));
      break;
    case spv::OpMemoryBarrier: break;
    default: return atomicAccess(decoder, expression);
  }
  return true;
}

}  // namespace cfgsmith::interpreter
