// What the parts of decoding share: what is known of each id, and the steps so far.
#pragma once

#include <spirv/unified1/spirv.hpp>
#include <utility>

#include "spirv/interpreter/executable.hpp"

namespace cfgsmith::interpreter {

using Ids = std::span<const std::uint32_t>;

// A value is its scalars in order, one to a cell.
struct Type {
  std::uint32_t cells = 0;
  std::uint8_t width = 64;    // Of a scalar, or of a vector's components.
  bool isFloat = false;       // Likewise.
  bool isWords = false;       // In a buffer, its cells are adjacent 32-bit words.
  std::uint32_t element = 0;  // Of a vector or array, or what a pointer points to.
  std::uint32_t length = 0;   // 0 for a runtime array.
  Ids members;
  Slot undefined = 0;  // Of a value with every scalar undefined, once one is needed.
};

struct Value {
  std::uint32_t type = 0;
  Slot slot = 0;
  Slot contents = 0;  // Of a variable among the invocation's own cells.
};

// An instruction with its result, if it has one, set apart.
struct Expression {
  std::uint32_t op;
  Ids operands;
  std::uint32_t type = 0;
  Slot result = 0;
};

struct Part {
  std::uint32_t type;
  std::uint32_t offset;
};

enum class InstructionSet : std::uint8_t { Unknown, Glsl, NonSemantic };

class Decoder {
 public:
  Decoder(const Words& module, const Dispatch& given);

  [[nodiscard]] const Type& typeOf(std::uint32_t id) const { return types[values[id].type]; }
  [[nodiscard]] Slot slotOf(std::uint32_t id) const { return values[id].slot; }
  [[nodiscard]] Cell constantValue(std::uint32_t id) const { return executable.cells[slotOf(id)]; }
  // A scalar stands for each component of a vector.
  [[nodiscard]] Slot component(std::uint32_t id, std::uint32_t index) const {
    return slotOf(id) + (typeOf(id).cells == 1 ? 0 : index);
  }
  [[nodiscard]] Part partOf(std::uint32_t type, std::uint32_t index) const;
  [[nodiscard]] Expression expressionOf(const Instruction& instruction) const;

  Slot allocate(std::uint32_t cells);
  Slot constant(Cell value);
  Slot undefinedOf(std::uint32_t type);

  void add(const Step& step) { executable.steps.push_back(step); }
  void copy(Slot to, Slot from, std::uint32_t count = 1) { add({Action::Copy, to, {from}, count}); }
  void compute(Slot result, Operation operation, std::array<Slot, 4> operands, std::uint8_t width,
               std::uint8_t resultWidth) {
    add({Action::Compute, result, operands, 1, width, resultWidth, operation});
  }
  // A core instruction whose result, in a new slot, is no wider than its first operand.
  Slot computed(std::uint32_t op, std::array<Slot, 4> operands, std::uint8_t width);

  const Dispatch& dispatch;
  std::vector<Instruction> code;
  Executable executable;
  // By id.
  std::vector<Type> types;
  std::vector<Value> values;
  std::vector<InstructionSet> sets;
  std::uint32_t entryPoint = 0;
  bool forAudit = false;
};

// Null if the instruction does not work component by component.
Operation coreOperation(std::uint32_t op);

// Adds the steps that initialise global variables, and returns the code from the first function on.
std::span<const Instruction> decodeDeclarations(Decoder& decoder);
void decodeFunctions(Decoder& decoder, std::span<const Instruction> code);

// Each adds the steps of an instruction, and returns false if it is of another kind.
bool decodeArithmetic(Decoder& decoder, const Expression& expression);
bool decodeComposite(Decoder& decoder, const Expression& expression);
bool decodeAccess(Decoder& decoder, const Expression& expression);
bool decodeCooperation(Decoder& decoder, const Expression& expression);

// Whether the instruction may wait for other invocations.
bool isCooperative(std::uint32_t op);

}  // namespace cfgsmith::interpreter
