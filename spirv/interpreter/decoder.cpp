#include "spirv/interpreter/decoder.hpp"

#include <algorithm>

#include "spirv/opcodes.hpp"

namespace cfgsmith::interpreter {

Decoder::Decoder(const Words& module, const Dispatch& given)
    : dispatch(given),
      code(instructionsOf(module)),
      types(module[3]),
      values(module[3]),
      sets(module[3]) {
  executable.subgroupSize = given.subgroupSize;
  executable.undefined = given.undefined;
  executable.steps.reserve(code.size());
}

Part Decoder::partOf(std::uint32_t type, std::uint32_t index) const {
  const Type& whole = types[type];
  if (whole.members.empty()) return {whole.element, index * types[whole.element].cells};
  Part part{whole.members[index], 0};
  for (const std::uint32_t member : whole.members.first(index)) part.offset += types[member].cells;
  return part;
}

Expression Decoder::expressionOf(const Instruction& instruction) const {
  const auto& [op, operands] = instruction;
  if (!resultFormOf(op).hasType) return {op, operands};
  return {op, operands.subspan(2), operands[0], slotOf(operands[1])};
}

Slot Decoder::allocate(std::uint32_t cells) {
  const auto first = static_cast<Slot>(executable.cells.size());
  executable.cells.resize(first + cells);
  return first;
}

Slot Decoder::constant(Cell value) {
  executable.cells.push_back(value);
  return static_cast<Slot>(executable.cells.size() - 1);
}

Slot Decoder::undefinedOf(std::uint32_t type) {
  Type& whole = types[type];
  if (whole.undefined != 0) return whole.undefined;
  const auto parts = std::max(whole.length, static_cast<std::uint32_t>(whole.members.size()));
  if (parts == 0) return whole.undefined = constant(executable.undefined & lowBits(whole.width));
  whole.undefined = allocate(whole.cells);
  for (std::uint32_t index = 0; index < parts; ++index) {
    const Part part = partOf(type, index);
    const Slot from = undefinedOf(part.type);
    const auto cells = executable.cells.begin();
    std::copy_n(cells + from, types[part.type].cells, cells + whole.undefined + part.offset);
  }
  return whole.undefined;
}

Slot Decoder::computed(std::uint32_t op, std::array<Slot, 4> operands, std::uint8_t width) {
  const Slot result = allocate(1);
  compute(result, coreOperation(op), operands, width, width);
  return result;
}

Operation coreOperation(std::uint32_t op) {
  const Operation operation = integerOperation(op);
  return operation != nullptr ? operation : floatOperation(op);
}

Executable decode(const Words& module, const Dispatch& dispatch, bool forAudit) {
  Decoder decoder(module, dispatch);
  decoder.forAudit = forAudit;
  decodeFunctions(decoder, decodeDeclarations(decoder));
  return std::move(decoder.executable);
}

}  // namespace cfgsmith::interpreter
