// SPIRV-Tools says what each operand is, but its own printing takes longer than making a test. An
// operand that has no exact spelling here is written as `!word`, which every assembler copies.
#include <fmt/format.h>
#include <spirv-tools/libspirv.h>

#include <bit>
#include <cmath>
#include <memory>
#include <spirv/unified1/spirv.hpp>
#include <utility>

#include "spirv/enumerants.hpp"
#include "spirv/id_names.hpp"
#include "spirv/module.hpp"
#include "spirv/opcodes.hpp"
#include "support/error.hpp"
#include "support/text_builder.hpp"

namespace cfgsmith {
namespace {

// Most instructions have only ids for operands, and need no parser.
bool hasOnlyIds(const Instruction& instruction) {
  const std::size_t count = instruction.operands.size();
  switch (instruction.op) {
    case spv::OpLabel:
    case spv::OpBranch: return count == 1;
    case spv::OpStore: return count == 2;
    case spv::OpLoad:
    case spv::OpBitcast:
    case spv::OpBranchConditional: return count == 3;
    case spv::OpAccessChain:
    case spv::OpPhi: return count > 2;
    default:
      return instruction.op >= spv::OpSNegate && instruction.op <= spv::OpBitCount && count > 2 &&
             !opcodeName(instruction.op).empty();
  }
}

class AssemblyPrinter {
 public:
  explicit AssemblyPrinter(const Words& module)
      : instructions_(instructionsOf(module)),
        names_(instructions_),
        text_(kLettersPerWord * module.size()) {
    text_ << "; SPIR-V\n; Version: 1." << (module[1] >> 8 & 0xff)
          << "\n; Generator: " << (module[2] >> 16) << "; " << (module[2] & 0xffff)
          << "\n; Bound: " << module[3] << "\n; Schema: " << module[4] << '\n';
    for (const auto& [op, operands] : instructions_) {
      if (op == spv::OpSwitch && !operands.empty()) selectors_.insert(operands[0]);
    }
  }

  // The instructions that print() expects.
  void appendThoseToParse(Words& module) {
    needsParser_.reserve(instructions_.size());
    for (const Instruction& instruction : instructions_) {
      const auto& [op, operands] = instruction;
      // A switch's literals are as wide as its selector.
      needsParser_.push_back(!hasOnlyIds(instruction) ||
                             (operands.size() > 2 && selectors_.contains(operands[1])));
      if (needsParser_.back())
        module.insert(module.end(), operands.data() - 1, operands.data() + operands.size());
    }
  }

  std::string finish() {
    printUnparsed();
    return std::move(text_).take();
  }

  // False if its opcode has no name.
  bool print(const spv_parsed_instruction_t& instruction) {
    printUnparsed();
    // Not the parser's words, in which a mode may have a stand-in.
    const Value words(instructions_[next_++].operands.data() - 1, instruction.num_words);
    if (instruction.result_id != 0) {
      printId(instruction.result_id);
      text_ << " = ";
    }
    if (!printName(opcodeName(instruction.opcode))) return false;
    // After a raw word, an assembler no longer knows what the operands are.
    bool isRaw = false;
    for (const auto& operand : std::span(instruction.operands, instruction.num_operands)) {
      if (operand.type == SPV_OPERAND_TYPE_RESULT_ID) continue;
      const auto value = words.subspan(operand.offset, operand.num_words);
      text_ << ' ';
      if (isId(operand.type)) {
        printId(value[0]);
      } else if (isRaw || !printExactly(operand, value, instruction.ext_inst_type)) {
        isRaw = true;
        text_ << fmt::format("!{}", fmt::join(value, " !"));
      }
    }
    if (instruction.opcode == spv::OpExecutionMode && words[2] == kMaximallyReconverges)
      text_ << " ; MaximallyReconvergesKHR";
    text_ << '\n';
    return true;
  }

 private:
  using Value = std::span<const std::uint32_t>;
  static constexpr std::size_t kLettersPerWord = 10;

  static bool isId(spv_operand_type_t type) {
    return type == SPV_OPERAND_TYPE_ID || type == SPV_OPERAND_TYPE_TYPE_ID ||
           type == SPV_OPERAND_TYPE_SCOPE_ID || type == SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID;
  }

  void printUnparsed() {
    for (; next_ < instructions_.size() && !needsParser_[next_]; ++next_) {
      const auto& [op, operands] = instructions_[next_];
      const ResultForm form = resultFormOf(op);
      const std::size_t result = !form.hasResult ? operands.size() : form.hasType ? 1 : 0;
      if (form.hasResult) {
        printId(operands[result]);
        text_ << " = ";
      }
      text_ << opcodeName(op);
      for (std::size_t index = 0; index < operands.size(); ++index) {
        if (index == result) continue;
        text_ << ' ';
        printId(operands[index]);
      }
      // Tools' messages have only the number.
      if (op == spv::OpLabel && names_.areByRole()) text_ << " ; %" << operands[0];
      text_ << '\n';
    }
  }

  void printId(std::uint32_t id) {
    const std::string_view name = names_[id];
    name.empty() ? text_ << '%' << id : text_ << '%' << name;
  }

  // Like those that it calls, it prints nothing if it returns false.
  bool printExactly(const spv_parsed_operand_t& operand, Value value, spv_ext_inst_type_t set) {
    const std::uint32_t word = value[0];
    const auto named = [&](std::string_view kind) { return printName(enumerantName(kind, word)); };
    switch (operand.type) {
      case SPV_OPERAND_TYPE_LITERAL_INTEGER:
      case SPV_OPERAND_TYPE_TYPED_LITERAL_NUMBER: return printNumber(operand, value);
      case SPV_OPERAND_TYPE_LITERAL_STRING: printString(stringAt(value)); return true;
      case SPV_OPERAND_TYPE_SPEC_CONSTANT_OP_NUMBER:
        return opcodeName(word).starts_with("Op") && printName(opcodeName(word).substr(2));
      case SPV_OPERAND_TYPE_EXTENSION_INSTRUCTION_NUMBER:
        if (set == SPV_EXT_INST_TYPE_GLSL_STD_450) return named("GLSLstd450");
        return set == SPV_EXT_INST_TYPE_NONSEMANTIC_SHADER_DEBUGINFO_100 &&
               named("NonSemanticShaderDebugInfo100");
      case SPV_OPERAND_TYPE_ADDRESSING_MODEL: return named("AddressingModel");
      case SPV_OPERAND_TYPE_BUILT_IN: return named("BuiltIn");
      case SPV_OPERAND_TYPE_CAPABILITY: return named("Capability");
      case SPV_OPERAND_TYPE_DECORATION: return named("Decoration");
      case SPV_OPERAND_TYPE_DIMENSIONALITY: return named("Dim");
      case SPV_OPERAND_TYPE_EXECUTION_MODE:
        return word != kMaximallyReconverges && named("ExecutionMode");
      case SPV_OPERAND_TYPE_EXECUTION_MODEL: return named("ExecutionModel");
      case SPV_OPERAND_TYPE_GROUP_OPERATION: return named("GroupOperation");
      case SPV_OPERAND_TYPE_MEMORY_MODEL: return named("MemoryModel");
      case SPV_OPERAND_TYPE_SAMPLER_IMAGE_FORMAT: return named("ImageFormat");
      case SPV_OPERAND_TYPE_SOURCE_LANGUAGE: return named("SourceLanguage");
      case SPV_OPERAND_TYPE_STORAGE_CLASS: return named("StorageClass");
      case SPV_OPERAND_TYPE_FUNCTION_CONTROL: return printMask("FunctionControl", word);
      case SPV_OPERAND_TYPE_IMAGE: return printMask("ImageOperands", word);
      case SPV_OPERAND_TYPE_LOOP_CONTROL: return printMask("LoopControl", word);
      case SPV_OPERAND_TYPE_MEMORY_ACCESS: return printMask("MemoryAccess", word);
      case SPV_OPERAND_TYPE_SELECTION_CONTROL: return printMask("SelectionControl", word);
      default: return false;
    }
  }

  bool printName(std::string_view name) {
    text_ << name;
    return !name.empty();
  }

  bool printMask(std::string_view kind, std::uint32_t mask) {
    std::string names;
    for (; mask != 0; mask &= mask - 1) {
      const std::string_view name = enumerantName(kind, std::countr_zero(mask));
      if (name.empty()) return false;
      names.append(names.empty() ? "" : "|").append(name);
    }
    return printName(names.empty() ? std::string_view("None") : names);
  }

  void printString(std::string_view string) {
    text_ << '"';
    for (const char letter : string) {
      if (letter == '"' || letter == '\\') text_ << '\\';
      text_ << letter;
    }
    text_ << '"';
  }

  bool printNumber(const spv_parsed_operand_t& operand, Value value) {
    const std::uint32_t width = operand.number_bit_width;
    if (width == 0 || width > 64) return false;
    if (operand.number_kind == SPV_NUMBER_FLOATING) {
      // Assemblers differ over the decimals of other floats, or refuse them.
      const auto number = std::bit_cast<float>(value[0]);
      return width == 32 && (std::isnormal(number) || value[0] == 0) &&
             printName(fmt::to_string(number));
    }
    const std::uint64_t bits = value[0] | (width > 32 ? std::uint64_t{value[1]} << 32 : 0);
    if (operand.number_kind != SPV_NUMBER_SIGNED_INT)
      return std::cmp_less_equal(std::bit_width(bits), width) &&
             printName(fmt::format_int(bits).c_str());
    const std::int64_t number =
        width > 32 ? std::bit_cast<std::int64_t>(bits) : std::bit_cast<std::int32_t>(value[0]);
    const std::int64_t sign = number >> (width - 1);
    return (sign == 0 || sign == -1) && printName(fmt::format_int(number).c_str());
  }

  std::vector<Instruction> instructions_;
  std::vector<bool> needsParser_;
  absl::flat_hash_set<std::uint32_t> selectors_;
  IdNames names_;
  std::size_t next_ = 0;
  TextBuilder text_;
};

// The parser's complaint, which is empty if `onInstruction` stopped it.
std::optional<std::string> parseFailure(Words module, void* user,
                                        spv_parsed_instruction_fn_t onInstruction) {
  static const std::unique_ptr<spv_context_t, void (*)(spv_context)> kContext(
      spvContextCreate(SPV_ENV_UNIVERSAL_1_6), spvContextDestroy);
  // A mode that no shader can have stands in for the one that the library may not know.
  if (const auto start = reconvergenceModeIn(module))
    module.begin()[*start + 2] = spv::ExecutionModeContractionOff;
  spv_diagnostic found = nullptr;
  const spv_result_t result = spvBinaryParse(kContext.get(), user, module.data(), module.size(),
                                             nullptr, onInstruction, &found);
  const std::unique_ptr<spv_diagnostic_t, void (*)(spv_diagnostic)> fault(found,
                                                                          spvDiagnosticDestroy);
  if (result == SPV_SUCCESS) return std::nullopt;
  return fault ? fault->error : "";
}

}  // namespace

std::string disassemble(const Words& module) {
  if (module.size() < kHeaderWords) throw InputError("the module has no header");
  AssemblyPrinter printer(module);
  Words toParse(module.begin(), module.begin() + kHeaderWords);
  toParse.reserve(module.size());
  printer.appendThoseToParse(toParse);
  const auto print = [](void* user, const spv_parsed_instruction_t* instruction) {
    return static_cast<AssemblyPrinter*>(user)->print(*instruction) ? SPV_SUCCESS : SPV_UNSUPPORTED;
  };
  if (!parseFailure(std::move(toParse), &printer, print)) return printer.finish();
  // Only with the whole module does a complaint name the right word.
  throw InputError("{} cannot disassemble the module: {}", spirvToolsVersion(),
                   parseFailure(module, nullptr, nullptr)
                       .value_or("an instruction is newer than SPIRV-Headers"));
}

}  // namespace cfgsmith
