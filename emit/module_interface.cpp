#include "emit/module_interface.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <spirv/unified1/spirv.hpp>

#include "spirv/enumerants.hpp"
#include "spirv/id_names.hpp"
#include "spirv/opcodes.hpp"

namespace cfgsmith {
namespace {

// Those that the runner turns on, or that every device has.
constexpr std::array kProvidedCapabilities{spv::CapabilityMatrix,
                                           spv::CapabilityShader,
                                           spv::CapabilityInt16,
                                           spv::CapabilityInt64,
                                           spv::CapabilityImageQuery,
                                           spv::CapabilityDerivativeControl,
                                           spv::CapabilityGroupNonUniform,
                                           spv::CapabilityGroupNonUniformVote,
                                           spv::CapabilityGroupNonUniformArithmetic,
                                           spv::CapabilityGroupNonUniformBallot,
                                           spv::CapabilityVariablePointersStorageBuffer,
                                           spv::CapabilityDemoteToHelperInvocation};
constexpr auto kProvidedExtensions = std::to_array<std::string_view>(
    {"SPV_KHR_storage_buffer_storage_class", "SPV_KHR_variable_pointers",
     "SPV_KHR_terminate_invocation", "SPV_EXT_demote_to_helper_invocation",
     "SPV_KHR_non_semantic_info", "SPV_KHR_maximal_reconvergence"});

constexpr std::uint64_t kMostDeclaredBytes = 1 << 24;
// Drivers make room for every number up to the highest.
constexpr BindingPoint kHighestPoint{31, 1023};

class InterfaceReader {
 public:
  InterfaceReader(const Words& module, const Words& specialization)
      : specialization_(specialization) {
    for (const Instruction& instruction : instructionsOf(module)) {
      if (instruction.op == spv::OpFunction) break;
      note(instruction);
    }
    if (entryPoints_ != 1) object(fmt::format("it has {} entry points", entryPoints_));
    if (hasImage_ && found.buffers.contains(kImagePoint))
      object("a buffer shares its image's binding");
    for (std::size_t axis = 0; axis < sizeIds_.size(); ++axis)
      found.workgroupSize.at(axis) = valueOf(sizeIds_[axis]);
  }

  ModuleInterface found;

 private:
  using Ids = std::span<const std::uint32_t>;
  static constexpr std::uint32_t kWhole = ~0U;  // In place of a member.

  // What is known of a type in a buffer.
  struct Extent {
    std::uint64_t bytes = 0;
    std::uint64_t bytesPerElement = 0;
    bool hasFloats = false;
    bool hasIntegers = false;
  };

  void object(const std::string& why) {
    if (found.obstacle.empty()) found.obstacle = why;
  }

  [[nodiscard]] std::optional<std::uint32_t> decoration(std::uint32_t id, spv::Decoration kind,
                                                        std::uint32_t member = kWhole) const {
    const auto entry = decorations_.find({id, member, static_cast<std::uint32_t>(kind)});
    return entry == decorations_.end() ? std::nullopt : std::optional(entry->second);
  }

  std::uint32_t valueOf(std::uint32_t constant) {
    if (!values_.contains(constant)) object("a size in it is computed from other constants");
    return std::max(values_[constant], 1U);
  }

  void note(const Instruction& instruction) {
    const auto& [op, operands] = instruction;
    switch (op) {
      case spv::OpCapability:
        if (!std::ranges::contains(kProvidedCapabilities, spv::Capability(operands[0])))
          object(
              fmt::format("it needs the capability {}", enumerantName("Capability", operands[0])));
        break;
      case spv::OpExtension:
        if (!std::ranges::contains(kProvidedExtensions, stringAt(operands)))
          object(fmt::format("it needs the extension {:.80}", stringAt(operands)));
        break;
      case spv::OpEntryPoint:
        ++entryPoints_;
        if (operands[0] != spv::ExecutionModelGLCompute &&
            operands[0] != spv::ExecutionModelVertex && operands[0] != spv::ExecutionModelFragment)
          object("it is not a compute, vertex or fragment shader");
        break;
      case spv::OpExecutionMode:
      case spv::OpExecutionModeId:
        if (operands[1] == spv::ExecutionModeLocalSize)
          std::ranges::copy(operands.subspan(2, 3), found.workgroupSize.begin());
        if (operands[1] == spv::ExecutionModeLocalSizeId) sizeIds_ = operands.subspan(2, 3);
        break;
      case spv::OpDecorate:
        decorations_[{operands[0], kWhole, operands[1]}] = operands.back();
        break;
      case spv::OpMemberDecorate:
        decorations_[{operands[0], operands[1], operands[2]}] = operands.back();
        break;
      case spv::OpDecorationGroup: object("it has decoration groups"); break;
      case spv::OpVariable: noteVariable(operands); break;
      default:
        if (resultFormOf(op).hasType) {
          noteConstant(op, operands);
        } else if (op >= spv::OpTypeVoid && op <= spv::OpTypePointer) {
          types_[operands[0]] = {op, operands.subspan(1)};
          extents_[operands[0]] = extentOf(op, operands[0], operands.subspan(1));
        }
    }
  }

  void noteConstant(std::uint32_t op, Ids operands) {
    const std::uint32_t id = operands[1];
    if (decoration(id, spv::DecorationBuiltIn) == spv::BuiltInWorkgroupSize && operands.size() == 5)
      sizeIds_ = operands.subspan(2);
    const bool isBoolean = op == spv::OpSpecConstantTrue || op == spv::OpSpecConstantFalse;
    if (!isBoolean && op != spv::OpConstant && op != spv::OpSpecConstant) return;
    values_[id] = isBoolean ? (op == spv::OpSpecConstantTrue ? 1 : 0) : operands[2];
    const auto specId = decoration(id, spv::DecorationSpecId);
    if (!specId) return;
    const bool isWord = isBoolean || extents_[operands[0]].bytes == 4;
    found.specDefaults[*specId] = isWord ? std::optional(values_[id]) : std::nullopt;
    if (*specId < specialization_.size()) values_[id] = specialization_[*specId];
  }

  Extent extentOf(std::uint32_t op, std::uint32_t id, Ids operands) {
    if (op == spv::OpTypeInt || op == spv::OpTypeFloat)
      return {operands[0] / 8, 0, op == spv::OpTypeFloat, op == spv::OpTypeInt};
    if (op == spv::OpTypeStruct) return extentOfStruct(id, operands);
    if (op != spv::OpTypeVector && op != spv::OpTypeMatrix && op != spv::OpTypeArray &&
        op != spv::OpTypeRuntimeArray)
      return {};
    Extent extent = extents_[operands[0]];
    const auto stride = decoration(id, spv::DecorationArrayStride);
    if (op == spv::OpTypeVector) extent.bytes *= operands[1];
    // Enough for four rows or columns at any usual stride.
    if (op == spv::OpTypeMatrix) extent.bytes = 4 * std::max<std::uint64_t>(extent.bytes, 16);
    if (op == spv::OpTypeArray && stride)
      extent.bytes = std::min(std::uint64_t{*stride} * valueOf(operands[1]), kMostDeclaredBytes);
    if (op == spv::OpTypeRuntimeArray) {
      extent.bytes = 0;
      extent.bytesPerElement = stride.value_or(4);
    }
    return extent;
  }

  Extent extentOfStruct(std::uint32_t id, Ids members) {
    Extent whole;
    for (std::uint32_t index = 0; index < members.size(); ++index) {
      const Extent& member = extents_[members[index]];
      whole.bytes = std::max(
          whole.bytes, decoration(id, spv::DecorationOffset, index).value_or(0) + member.bytes);
      whole.bytesPerElement = member.bytesPerElement;
      whole.hasFloats |= member.hasFloats;
      whole.hasIntegers |= member.hasIntegers;
    }
    return whole;
  }

  [[nodiscard]] bool isWordType(std::uint32_t id) {
    const auto& [op, operands] = types_[id];
    return op == spv::OpTypeInt && operands[0] == 32 && operands[1] == 0;
  }

  [[nodiscard]] bool isWordImage(std::uint32_t id) {
    // Two dimensions, no depth, layers or samples, for storage, and of words.
    constexpr auto kForm =
        std::to_array<std::uint32_t>({spv::Dim2D, 0, 0, 0, 2, spv::ImageFormatR32ui});
    const auto& [op, operands] = types_[id];
    return op == spv::OpTypeImage && std::ranges::equal(operands.subspan(1), kForm);
  }

  void noteVariable(Ids operands) {
    const std::uint32_t id = operands[1];
    const std::uint32_t type = types_[operands[0]].operands.back();
    const BindingPoint point{decoration(id, spv::DecorationDescriptorSet).value_or(0),
                             decoration(id, spv::DecorationBinding).value_or(0)};
    const bool isBuiltIn =
        decoration(id, spv::DecorationBuiltIn) || decoration(type, spv::DecorationBuiltIn, 0);
    switch (operands[2]) {
      case spv::StorageClassPrivate:
      case spv::StorageClassWorkgroup: break;
      case spv::StorageClassUniform:
      case spv::StorageClassStorageBuffer:
        noteBuffer(point, type, operands[2] == spv::StorageClassUniform);
        break;
      case spv::StorageClassUniformConstant:
        hasImage_ = true;
        if (point != kImagePoint || !isWordImage(type)) object("it has an image or a sampler");
        break;
      case spv::StorageClassInput:
        if (!isBuiltIn) object("it has inputs from an earlier stage");
        break;
      case spv::StorageClassOutput:
        if (!isBuiltIn && (decoration(id, spv::DecorationLocation) != 0 || !isWordType(type)))
          object("it has outputs other than one uint at location 0");
        break;
      case spv::StorageClassPushConstant: object("it has push constants"); break;
      default: object(fmt::format("it has a variable in storage class {}", operands[2]));
    }
  }

  void noteBuffer(BindingPoint point, std::uint32_t type, bool inUniformClass) {
    const Extent& extent = extents_[type];
    if (types_[type].op != spv::OpTypeStruct) object("it has an array of buffers");
    if (std::max(extent.bytes, extent.bytesPerElement) >= kMostDeclaredBytes)
      object("it has a buffer of 16 MB or more");
    if (point.first > kHighestPoint.first || point.second > kHighestPoint.second)
      object(fmt::format("it has a buffer at set {}, binding {}", point.first, point.second));
    // Several variables may be views of one buffer.
    DeclaredBuffer& buffer = found.buffers[point];
    buffer.isUniform = inUniformClass && !decoration(type, spv::DecorationBufferBlock);
    buffer.fixedWords = std::max(buffer.fixedWords, (extent.bytes + 3) / 4);
    buffer.wordsPerElement = std::max(buffer.wordsPerElement, (extent.bytesPerElement + 3) / 4);
    buffer.hasFloats |= extent.hasFloats;
    buffer.hasIntegers |= extent.hasIntegers;
  }

  const Words& specialization_;
  std::map<std::array<std::uint32_t, 3>, std::uint32_t> decorations_;  // By id, member and kind.
  std::map<std::uint32_t, Instruction> types_;                         // Less their own ids.
  std::map<std::uint32_t, Extent> extents_;
  std::map<std::uint32_t, std::uint32_t> values_;
  Ids sizeIds_;
  int entryPoints_ = 0;
  bool hasImage_ = false;
};

}  // namespace

ModuleInterface interfaceOf(const Words& module, const Words& specialization) {
  return InterfaceReader(module, specialization).found;
}

}  // namespace cfgsmith
