#include "spirv/written_module.hpp"

#include <absl/strings/ascii.h>

#include <spirv/unified1/spirv.hpp>

#include "spirv/opcodes.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cfgsmith {
namespace {

// So many are read without looking.
std::size_t fewestOperands(std::uint32_t op) {
  switch (op) {
    case spv::OpCapability:
    case spv::OpLabel:
    case spv::OpBranch: return 1;
    case spv::OpName:
    case spv::OpExtInstImport:
    case spv::OpEntryPoint:
    case spv::OpExecutionMode:
    case spv::OpFunction:
    case spv::OpPhi:
    case spv::OpSelectionMerge:
    case spv::OpSwitch: return 2;
    case spv::OpTypeInt:
    case spv::OpExtInst:
    case spv::OpFunctionCall:
    case spv::OpLoopMerge:
    case spv::OpBranchConditional: return 3;
    default: return 0;
  }
}

std::string_view stringIn(std::span<const std::uint32_t> words) {
  const std::string_view bytes(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  return bytes.substr(0, bytes.find('\0'));
}

std::string asOneLine(std::string_view name) {
  constexpr std::size_t kLongestName = 200;
  std::string line = printable(name.substr(0, kLongestName));
  std::ranges::replace(line, '\n', ' ');
  return line;
}

}  // namespace

WrittenModule::WrittenModule(const Listing& listing)
    : listing_(listing), code_(instructionsOf(listing.words)) {
  for (const Instruction& instruction : code_) noteDeclaration(instruction);
  cutIntoFunctions();
  if (capabilities_.contains(spv::CapabilityKernel) &&
      !capabilities_.contains(spv::CapabilityShader))
    throw InputError("an OpenCL kernel's control flow need not be structured");
  if (functions.empty()) throw InputError("the module defines no function");
}

void WrittenModule::noteDeclaration(const Instruction& instruction) {
  const auto& [op, operands] = instruction;
  if (operands.size() < fewestOperands(op)) {
    throw InputError("the {} at word {} lacks operands", opcodeName(op),
                     operands.data() - 1 - listing_.words.data());
  }
  noteResult(instruction);
  if (op == spv::OpCapability) capabilities_.insert(operands[0]);
  if (op == spv::OpExtInstImport) extendedSets_[operands[0]] = stringIn(operands.subspan(1));
  if (op == spv::OpEntryPoint) entryPoints.insert(operands[1]);
  if (op == spv::OpExecutionMode && operands[1] == kMaximallyReconverges)
    maximallyReconverging.insert(operands[0]);
  if (op == spv::OpName && !stringIn(operands.subspan(1)).empty())
    names_[operands[0]] = stringIn(operands.subspan(1));
  if (op == spv::OpFunction) functionIds.insert(operands[1]);
}

void WrittenModule::noteResult(const Instruction& instruction) {
  const auto& [op, operands] = instruction;
  const ResultForm form = resultFormOf(op);
  const std::size_t place = form.hasType ? 1 : 0;
  if (form.hasResult && place < operands.size() && !defined_.insert(operands[place]).second)
    redefined_.insert(operands[place]);
  if (operands.size() < 2) return;
  // A value's type comes first in its instruction, so this needs no knowledge of the opcode.
  if (op == spv::OpTypeInt) {
    integerTypes_[operands[0]] = {std::clamp(operands[1], 1U, 64U), operands[2] != 0};
  } else if (const auto type = integerTypes_.find(operands[0]); type != integerTypes_.end()) {
    integers_.emplace(operands[1], type->second);
  }
}

void WrittenModule::cutIntoFunctions() {
  std::vector<Instruction> outside;
  for (auto next = code_.begin(); next != code_.end(); ++next) {
    if (next->op == spv::OpLabel)
      throw InputError("block {} is outside any function", nameOf(next->operands[0]));
    if (next->op == spv::OpFunctionEnd) throw InputError("OpFunctionEnd is outside any function");
    if (isMerge(next->op) || isTerminator(next->op) || next->op == spv::OpPhi ||
        next->op == spv::OpFunctionCall)
      outside.push_back(*next);
    if (next->op == spv::OpFunction) {
      const auto end = std::find_if(next + 1, code_.end(), [](const Instruction& instruction) {
        return instruction.op == spv::OpFunctionEnd || instruction.op == spv::OpFunction;
      });
      const std::string name = functionName(next->operands[1]);
      if (end == code_.end()) throw InputError("the module ends inside function {}", name);
      if (end->op == spv::OpFunction) throw InputError("function {} has no OpFunctionEnd", name);
      WrittenFunction function = functionOf({next, end});
      const bool mayBeImported =
          capabilities_.contains(spv::CapabilityLinkage) && !entryPoints.contains(function.id);
      if (!function.blocks.empty() || !function.strays.empty() || !mayBeImported)
        functions.push_back(std::move(function));
      next = end;
    }
    // A verdict is on a function, so the nearest answers for them.
    if (functions.empty()) continue;
    std::ranges::copy(outside, std::back_inserter(functions.back().strays));
    outside.clear();
  }
}

WrittenFunction WrittenModule::functionOf(std::span<const Instruction> code) const {
  WrittenFunction function{code[0].operands[1]};
  for (const Instruction& instruction : code.subspan(1)) {
    if (instruction.op == spv::OpLabel) {
      function.blocks.push_back({instruction.operands[0], {&instruction + 1, std::size_t{0}}});
    } else if (!function.blocks.empty()) {
      auto& blockCode = function.blocks.back().code;
      blockCode = {blockCode.data(), blockCode.size() + 1};
    } else if (instruction.op != spv::OpFunctionParameter && !isDebugInformation(instruction)) {
      function.strays.push_back(instruction);
    }
  }
  return function;
}

std::string WrittenModule::spellingOf(std::uint32_t id) const {
  return id < listing_.spellings.size() ? asOneLine(listing_.spellings[id])
                                        : fmt::format("%{}", id);
}

std::string WrittenModule::nameOf(std::uint32_t id) const {
  std::string spelling = spellingOf(id);
  const auto name = names_.find(id);
  if (name != names_.end() && std::ranges::count_if(spelling, absl::ascii_isdigit) + 1 ==
                                  static_cast<std::ptrdiff_t>(spelling.size()))
    spelling += " (" + asOneLine(name->second) + ")";
  return spelling;
}

std::string WrittenModule::functionName(std::uint32_t id) const {
  const auto name = names_.find(id);
  return name == names_.end() ? spellingOf(id) : asOneLine(name->second);
}

WrittenModule::IntegerType WrittenModule::selectorOf(const Instruction& opSwitch) const {
  const auto found = integers_.find(opSwitch.operands[0]);
  if (found != integers_.end()) return found->second;
  return {listing_.spellings.empty() ? 32U : 64U, false};
}

SwitchCases WrittenModule::casesOf(const Instruction& opSwitch) const {
  const std::uint32_t width = selectorOf(opSwitch).width;
  const bool isAssembly = !listing_.spellings.empty();
  const std::size_t pairWords = width > 32 && !isAssembly ? 3 : 2;
  SwitchCases cases;
  for (auto rest = opSwitch.operands.subspan(2); !rest.empty(); rest = rest.subspan(pairWords)) {
    if (rest.size() < pairWords) {
      throw InputError("the literals of the OpSwitch on {} are not as wide as that selector",
                       nameOf(opSwitch.operands[0]));
    }
    const std::uint64_t literal =
        isAssembly ? listing_.switchLiterals[rest[0]]
                   : rest[0] | (pairWords == 3 ? std::uint64_t{rest[1]} << 32 : 0);
    cases.emplace_back(literal & (~std::uint64_t{0} >> (64 - width)), rest[pairWords - 1]);
  }
  return cases;
}

std::string WrittenModule::literalText(const Instruction& opSwitch, std::uint64_t literal) const {
  const auto [width, isSigned] = selectorOf(opSwitch);
  if (!isSigned) return std::to_string(literal);
  return std::to_string(static_cast<std::int64_t>(literal << (64 - width)) >> (64 - width));
}

std::string_view WrittenModule::setOf(const Instruction& instruction) const {
  if (instruction.op != spv::OpExtInst) return {};
  const auto set = extendedSets_.find(instruction.operands[2]);
  return set == extendedSets_.end() ? "" : set->second;
}

bool WrittenModule::isDebugInformation(const Instruction& instruction) const {
  return mayPrecedePhi(instruction) ||
         setOf(instruction).starts_with("NonSemantic.Shader.DebugInfo.");
}

bool WrittenModule::mayPrecedePhi(const Instruction& instruction) const {
  const std::string_view set = setOf(instruction);
  return instruction.op == spv::OpLine || instruction.op == spv::OpNoLine || set == "DebugInfo" ||
         set == "OpenCL.DebugInfo.100";
}

}  // namespace cfgsmith
