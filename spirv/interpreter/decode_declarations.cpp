// Types, constants and global variables.
#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "spirv/interpreter/decoder.hpp"
#include "spirv/interpreter/invocation.hpp"

namespace cfgsmith::interpreter {
namespace {

constexpr Cell kLargestType = 1 << 20;

InstructionSet setNamed(Ids words) {
  const std::string_view name(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  if (name.starts_with("GLSL.std.450")) return InstructionSet::Glsl;
  return name.starts_with("NonSemantic.") ? InstructionSet::NonSemantic : InstructionSet::Unknown;
}

class Declarations {
 public:
  explicit Declarations(Decoder& decoder)
      : decoder_(decoder), executable_(decoder.executable), types_(decoder.types) {}

  void declare(const Instruction& instruction) {
    const auto& [op, operands] = instruction;
    if (op >= spv::OpTypeVoid && op <= spv::OpTypeForwardPointer) {
      types_[operands[0]] = typeFrom(op, operands[0], operands.subspan(1));
      return;
    }
    switch (op) {
      case spv::OpExtInstImport: decoder_.sets[operands[0]] = setNamed(operands.subspan(1)); break;
      case spv::OpEntryPoint:
        decoder_.entryPoint = operands[1];
        executable_.isFragment = operands[0] == spv::ExecutionModelFragment;
        break;
      case spv::OpExecutionMode:
      case spv::OpExecutionModeId:
        if (operands[1] == spv::ExecutionModeLocalSize) localSize_ = operands.subspan(2);
        if (operands[1] == spv::ExecutionModeLocalSizeId) localSizeIds_ = operands.subspan(2);
        break;
      case spv::OpDecorate:
        if (operands.size() == 3) decorations_[{operands[0], operands[1]}] = operands[2];
        break;
      case spv::OpMemberDecorate:
        if (operands[2] == spv::DecorationOffset)
          offsets_[{operands[0], operands[1]}] = operands[3];
        break;
      case spv::OpVariable: return declareVariable(operands);
      case spv::OpExtInst: break;
      default:
        if (const Expression expression = decoder_.expressionOf(instruction); expression.type != 0)
          declareConstant(operands[1], expression);
    }
  }

  void setWorkgroupSize() {
    std::array<Cell, 3> size{0, 1, 1};
    std::ranges::copy(localSize_, size.begin());
    for (std::size_t axis = 0; axis < localSizeIds_.size(); ++axis)
      size[axis] = decoder_.constantValue(localSizeIds_[axis]);
    if (sizeConstant_ != 0) std::copy_n(&executable_.cells[sizeConstant_], 3, size.begin());
    if (size[1] != 1 || size[2] != 1) throw Unsupported{spv::OpExecutionMode};
    executable_.workgroupSize = static_cast<std::uint32_t>(size[0]);
  }

 private:
  using Numbers = absl::flat_hash_map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t>;

  static std::optional<std::uint32_t> find(const Numbers& numbers, Numbers::key_type key) {
    const auto found = numbers.find(key);
    return found == numbers.end() ? std::nullopt : std::optional(found->second);
  }

  [[nodiscard]] std::optional<std::uint32_t> decoration(std::uint32_t id,
                                                        spv::Decoration kind) const {
    return find(decorations_, {id, kind});
  }

  [[nodiscard]] Type typeFrom(std::uint32_t op, std::uint32_t id, Ids operands) const {
    switch (op) {
      case spv::OpTypeVoid:
      case spv::OpTypeFunction: return {};
      case spv::OpTypeBool: return {1, 1};
      case spv::OpTypeInt:
      case spv::OpTypeFloat:
        return {1, static_cast<std::uint8_t>(operands[0]), op == spv::OpTypeFloat,
                operands[0] == 32};
      case spv::OpTypeImage: return {1};
      case spv::OpTypePointer: return {.cells = 1, .element = operands[1]};
      case spv::OpTypeVector: return sequenceType(id, operands[0], operands[1]);
      case spv::OpTypeArray:
        return sequenceType(id, operands[0], decoder_.constantValue(operands[1]));
      case spv::OpTypeRuntimeArray: return sequenceType(id, operands[0], 0);
      case spv::OpTypeStruct: return structType(id, operands);
      default: throw Unsupported{op};
    }
  }

  [[nodiscard]] Type sequenceType(std::uint32_t id, std::uint32_t elementId, Cell length) const {
    const Type& element = types_[elementId];
    if (length > kLargestType || length * element.cells > kLargestType)
      throw Unsupported{spv::OpTypeArray};
    const std::uint32_t bytes = 4 * element.cells;
    const bool isTight = decoration(id, spv::DecorationArrayStride).value_or(bytes) == bytes;
    const auto count = static_cast<std::uint32_t>(length);
    return {count * element.cells,      element.width, element.isFloat,
            element.isWords && isTight, elementId,     count};
  }

  [[nodiscard]] Type structType(std::uint32_t id, Ids members) const {
    Type type{.isWords = true, .members = members};
    for (std::uint32_t index = 0; index < members.size(); ++index) {
      const Type& member = types_[members[index]];
      type.isWords &= member.isWords && find(offsets_, {id, index}) == 4 * type.cells;
      type.cells += member.cells;
      if (type.cells > kLargestType) throw Unsupported{spv::OpTypeStruct};
    }
    return type;
  }

  void declareConstant(std::uint32_t id, Expression expression) {
    const Type& type = types_[expression.type];
    const Ids operands = expression.operands;
    const Slot slot = expression.op == spv::OpUndef ? decoder_.undefinedOf(expression.type)
                                                    : decoder_.allocate(type.cells);
    decoder_.values[id] = {expression.type, slot};
    switch (expression.op) {
      case spv::OpUndef:
      case spv::OpConstantNull:
      case spv::OpConstantFalse:
      case spv::OpSpecConstantFalse: break;
      case spv::OpConstantTrue:
      case spv::OpSpecConstantTrue: executable_.cells[slot] = 1; break;
      case spv::OpConstant:
      case spv::OpSpecConstant:
        executable_.cells[slot] = (operands[0] | Cell{operands.back()} << 32) & lowBits(type.width);
        break;
      case spv::OpConstantComposite:
      case spv::OpSpecConstantComposite:
        fold({spv::OpCompositeConstruct, operands, expression.type, slot});
        break;
      case spv::OpSpecConstantOp:
        fold({operands[0], operands.subspan(1), expression.type, slot});
        break;
      default: throw Unsupported{expression.op};
    }
    const auto given = decoder_.dispatch.specialization;
    if (const auto index = decoration(id, spv::DecorationSpecId); index && *index < given.size()) {
      executable_.cells[slot] =
          type.width == 1 ? Cell{given[*index] != 0} : given[*index] & lowBits(type.width);
    }
    if (decoration(id, spv::DecorationBuiltIn) == spv::BuiltInWorkgroupSize) sizeConstant_ = slot;
  }

  // At once, since a type may depend on it.
  void fold(const Expression& expression) {
    const auto first = static_cast<std::uint32_t>(executable_.steps.size());
    if (!decodeComposite(decoder_, expression) && !decodeArithmetic(decoder_, expression))
      throw Unsupported{expression.op};
    decoder_.add({Action::End});
    Invocation invocation{executable_.cells, first};
    Memory none;
    advance(executable_, invocation, none);
    executable_.steps.resize(first);
  }

  void declareVariable(Ids operands) {
    const std::uint32_t id = operands[1];
    const std::uint32_t pointee = types_[operands[0]].element;
    const auto initial = [&] {
      return operands.size() > 3 ? decoder_.slotOf(operands[3]) : decoder_.undefinedOf(pointee);
    };
    const std::uint32_t cells = types_[pointee].cells;
    Slot contents = 0;
    Cell pointer = 0;
    switch (operands[2]) {
      case spv::StorageClassUniform:
      case spv::StorageClassStorageBuffer: pointer = bufferPointer(id, pointee); break;
      case spv::StorageClassWorkgroup: pointer = workgroupPointer(initial(), cells); break;
      case spv::StorageClassUniformConstant:
        if (decoration(id, spv::DecorationBinding) != 2) throw Unsupported{spv::OpVariable};
        contents = decoder_.constant(pointerTo(Space::Image, 0));
        break;
      case spv::StorageClassInput: contents = inputSlot(id, cells); break;
      case spv::StorageClassOutput:
      case spv::StorageClassPrivate:
        contents = decoder_.allocate(cells);
        decoder_.copy(contents, initial(), cells);
        if (decoration(id, spv::DecorationLocation) == 0) executable_.stageOutput = contents;
        break;
      default: throw Unsupported{spv::OpVariable};
    }
    if (contents != 0) pointer = pointerTo(Space::Own, contents);
    decoder_.values[id] = {operands[0], decoder_.constant(pointer), contents};
  }

  [[nodiscard]] Cell bufferPointer(std::uint32_t id, std::uint32_t block) const {
    const std::uint32_t binding = decoration(id, spv::DecorationBinding).value_or(~0U);
    const std::uint32_t set = decoration(id, spv::DecorationDescriptorSet).value_or(0);
    const auto& own = decoder_.dispatch.ownBuffers;
    if (!types_[block].isWords) throw Unsupported{spv::OpVariable};
    for (std::size_t index = 0; index < own.size(); ++index) {
      if (own[index].set == set && own[index].binding == binding)
        return pointerTo(ownBufferSpace(index), 0);
    }
    if (binding > 1 || set > 0 || !own.empty()) throw Unsupported{spv::OpVariable};
    return pointerTo(binding == 0 ? Space::Input : Space::Output, 0);
  }

  Cell workgroupPointer(Slot initial, std::uint32_t cells) {
    std::vector<Cell>& memory = executable_.workgroupMemory;
    const auto first = executable_.cells.begin() + initial;
    memory.insert(memory.end(), first, first + cells);
    return pointerTo(Space::Workgroup, memory.size() - cells);
  }

  Slot inputSlot(std::uint32_t id, std::uint32_t cells) {
    const auto builtIn = decoration(id, spv::DecorationBuiltIn);
    if (!builtIn) throw Unsupported{spv::OpVariable};
    if (builtIn == spv::BuiltInHelperInvocation) return kHelperSlot;
    executable_.builtIns.push_back({*builtIn, decoder_.allocate(cells)});
    return executable_.builtIns.back().slot;
  }

  Decoder& decoder_;
  Executable& executable_;
  std::vector<Type>& types_;
  Numbers decorations_;  // By id and decoration.
  Numbers offsets_;      // By struct and member.
  Ids localSize_;
  Ids localSizeIds_;
  Slot sizeConstant_ = 0;
};

}  // namespace

std::span<const Instruction> decodeDeclarations(Decoder& decoder) {
  Declarations declarations(decoder);
  std::span<const Instruction> code = decoder.code;
  for (; !code.empty() && code[0].op != spv::OpFunction; code = code.subspan(1))
    declarations.declare(code[0]);
  declarations.setWorkgroupSize();
  return code;
}

}  // namespace cfgsmith::interpreter
