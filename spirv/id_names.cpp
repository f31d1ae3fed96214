#include "spirv/id_names.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <bit>
#include <spirv/unified1/spirv.hpp>

#include "spirv/enumerants.hpp"

namespace cfgsmith {
namespace {

// The names are chosen before the module has been parsed, so any operand may be missing.
std::uint32_t operandOrZero(const Instruction& instruction, std::size_t index) {
  return index < instruction.operands.size() ? instruction.operands[index] : 0;
}

std::string integerTypeName(std::uint32_t width, bool isSigned) {
  const char* const sign = isSigned ? "" : "u";
  if (width == 16) return fmt::format("{}short", sign);
  if (width == 32) return fmt::format("{}int", sign);
  if (width == 64) return fmt::format("{}long", sign);
  return fmt::format("{}int{}", sign, width);
}

}  // namespace

std::string_view stringAt(std::span<const std::uint32_t> words) {
  const std::string_view bytes(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  return bytes.substr(0, bytes.find('\0'));
}

IdNames::IdNames(std::span<const Instruction> instructions) {
  constexpr std::size_t kUsualNames = 100;
  taken_.reserve(kUsualNames);
  for (const Instruction& instruction : instructions) {
    const auto& [op, operands] = instruction;
    if (op == spv::OpFunction) break;
    areByRole_ &= op != spv::OpName;
    if (operands.empty()) continue;
    if (op == spv::OpTypeInt || op == spv::OpTypeFloat) numberTypes_[operands[0]] = instruction;
    if (op == spv::OpName) {
      offer(operands[0], std::string(stringAt(operands.subspan(1))));
    } else if (op >= spv::OpTypeVoid && op <= spv::OpTypePointer) {
      offer(operands[0], ofType(instruction));
    } else if (op >= spv::OpConstantTrue && op <= spv::OpConstant) {
      offer(operandOrZero(instruction, 1), ofConstant(instruction));
    }
  }
  if (areByRole_) nameByRole(instructions);
}

void IdNames::nameByRole(std::span<const Instruction> instructions) {
  std::uint32_t functions = 0;
  std::uint32_t blocks = 0;
  for (const Instruction& instruction : instructions) {
    const auto operand = [&](std::size_t index) { return operandOrZero(instruction, index); };
    if (instruction.op == spv::OpEntryPoint && instruction.operands.size() > 2) {
      offer(operand(1), std::string(stringAt(instruction.operands.subspan(2))));
    } else if (instruction.op == spv::OpDecorate && operand(1) == spv::DecorationBinding) {
      offer(operand(0), fmt::format("binding{}", operand(2)));
    } else if (instruction.op == spv::OpFunction) {
      offer(operand(1), fmt::format("f{}", functions++));
      blocks = 0;
    } else if (instruction.op == spv::OpLabel) {
      offer(
          operand(0),
          fmt::format("{}b{}", functions > 1 ? fmt::format("f{}_", functions - 1) : "", blocks++));
    }
  }
}

std::string IdNames::of(std::uint32_t id) const {
  return (*this)[id].empty() ? std::to_string(id) : std::string((*this)[id]);
}

std::string IdNames::ofType(const Instruction& type) const {
  const std::uint32_t first = operandOrZero(type, 1);
  const std::uint32_t second = operandOrZero(type, 2);
  switch (type.op) {
    case spv::OpTypeVoid: return "void";
    case spv::OpTypeBool: return "bool";
    case spv::OpTypeInt: return integerTypeName(first, second != 0);
    case spv::OpTypeFloat: return first == 32 ? "float" : fmt::format("float{}", first);
    case spv::OpTypeVector: return fmt::format("v{}{}", second, of(first));
    case spv::OpTypeArray: return fmt::format("_arr_{}_{}", of(first), of(second));
    case spv::OpTypeRuntimeArray: return "_runtimearr_" + of(first);
    case spv::OpTypeStruct: return fmt::format("_struct_{}", type.operands[0]);
    case spv::OpTypePointer:
      return fmt::format("_ptr_{}_{}", enumerantName("StorageClass", first), of(second));
    default: return "";
  }
}

std::string IdNames::ofConstant(const Instruction& constant) const {
  if (constant.op != spv::OpConstant) return constant.op == spv::OpConstantTrue ? "true" : "false";
  const auto found = numberTypes_.find(constant.operands[0]);
  if (found == numberTypes_.end()) return "";
  const Instruction& type = found->second;
  const std::uint32_t width = operandOrZero(type, 1);
  const std::uint32_t low = operandOrZero(constant, 2);
  const std::uint64_t bits = low | std::uint64_t{operandOrZero(constant, 3)} << 32;
  std::string name = of(constant.operands[0]) + '_';
  if (type.op == spv::OpTypeFloat) {
    if (width != 32) return "";
    name += fmt::to_string(std::bit_cast<float>(low));
  } else if (operandOrZero(type, 2) == 0) {
    name += fmt::format_int(bits).c_str();
  } else {
    name += fmt::to_string(width > 32 ? std::bit_cast<std::int64_t>(bits)
                                      : std::bit_cast<std::int32_t>(low));
  }
  std::ranges::replace(name, '-', 'n');
  return name;
}

void IdNames::offer(std::uint32_t id, std::string name) {
  // Types that are built of each other could double their names' length at every step.
  constexpr std::size_t kLongestName = 200;
  constexpr std::uint32_t kLargestId = (1 << 22) - 1;  // That SPIR-V lets a module count on.
  if (name.empty() || name.size() > kLongestName || id > kLargestId || !(*this)[id].empty()) return;
  std::ranges::replace_if(name, [](char letter) { return !absl::ascii_isalnum(letter); }, '_');
  // Digits alone could be the number of another id.
  if (absl::ascii_isdigit(name[0])) name.insert(0, 1, '_');
  std::string& kept = kept_.emplace_back(std::move(name));
  while (!taken_.insert(kept).second) kept += fmt::format("_{}", id);
  if (id >= names_.size()) names_.resize(2 * id + 1);
  names_[id] = kept;
}

}  // namespace cfgsmith
