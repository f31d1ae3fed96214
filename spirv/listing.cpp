#include "spirv/listing.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <re2/re2.h>

#include <cerrno>
#include <map>
#include <spirv/unified1/spirv.hpp>

#include "spirv/assembly_tokens.hpp"
#include "spirv/opcodes.hpp"
#include "support/text.hpp"

namespace cfgsmith {
namespace {

struct OperandPattern {
  OperandPattern(const char* pattern, std::string_view words) : types(pattern), meaning(words) {}

  RE2 types;  // A letter for each token, as in AssemblyToken::Type.
  std::string_view meaning;
};

// For the instructions whose operands are read later.
const OperandPattern* operandPatternOf(std::uint32_t op) {
  static const OperandPattern kNone{"", "no operands"};
  static const OperandPattern kOneId{"i", "one id"};
  static const auto kPatterns = [] {
    std::map<std::uint32_t, OperandPattern> patterns;
    const auto add = [&](std::uint32_t code, const char* types, std::string_view meaning) {
      patterns.try_emplace(code, types, meaning);
    };
    add(spv::OpCapability, "[wn]", "one capability");
    add(spv::OpExtInstImport, "s", "a string");
    add(spv::OpEntryPoint, "[wn]isi*", "a model, a function, a name and ids");
    add(spv::OpExecutionMode, "i[wn]+", "a function and a mode");
    add(spv::OpName, "is", "an id and a string");
    add(spv::OpTypeInt, "nn", "a width and a signedness");
    add(spv::OpExtInst, "ii[wn].*", "a type, a set and an instruction");
    add(spv::OpFunction, "i[wn]i", "a type, a control and a function type");
    add(spv::OpFunctionCall, "ii+", "a type, a function and arguments");
    add(spv::OpPhi, "i(ii)*", "a type, then pairs of a value and a block");
    add(spv::OpSelectionMerge, "i[wn]", "a merge block and a control");
    add(spv::OpLoopMerge, "ii[wn]n*", "a merge block, a continue target and a control");
    add(spv::OpBranchConditional, "iiin*", "a condition, two labels and any weights");
    add(spv::OpSwitch, "ii(ni)*", "a selector, a default, then pairs of a literal and a label");
    return patterns;
  }();
  if (op == spv::OpBranch || op == spv::OpReturnValue) return &kOneId;
  if (op == spv::OpLabel || op == spv::OpFunctionEnd || op == spv::OpReturn) return &kNone;
  const auto found = kPatterns.find(op);
  return found == kPatterns.end() ? nullptr : &found->second;
}

// Of the names that bear on control flow. No two share a meaning in the instructions that are read.
std::uint32_t enumerantValue(std::string_view names) {
  static const std::map<std::string, std::uint32_t> kValues{
      {"Shader", spv::CapabilityShader},
      {"Kernel", spv::CapabilityKernel},
      {"Linkage", spv::CapabilityLinkage},
      {"MaximallyReconvergesKHR", kMaximallyReconverges},
      {"Unroll", spv::LoopControlUnrollMask},
      {"DontUnroll", spv::LoopControlDontUnrollMask},
      {"DependencyLength", spv::LoopControlDependencyLengthMask},
      {"MinIterations", spv::LoopControlMinIterationsMask},
      {"MaxIterations", spv::LoopControlMaxIterationsMask},
      {"IterationMultiple", spv::LoopControlIterationMultipleMask},
      {"PeelCount", spv::LoopControlPeelCountMask},
      {"PartialCount", spv::LoopControlPartialCountMask}};
  std::uint32_t value = 0;
  for (const auto name : absl::StrSplit(std::string(names), '|')) {
    if (const auto found = kValues.find(std::string(name)); found != kValues.end())
      value |= found->second;
  }
  return value;
}

std::uint64_t integerValue(const AssemblyToken& token) {
  const std::string digits(token.text.substr(token.text[0] == '!' ? 1 : 0));
  char* end = nullptr;
  errno = 0;
  const std::uint64_t value = std::strtoull(digits.c_str(), &end, 0);
  if (errno != 0 || *end != '\0') token.fail("'{:.40}' is not an integer", token.text);
  return value;
}

// Whatever is newer than SPIR-V 1.6 comes from an extension, and so ends in a tag such as KHR. That
// tells it from a slip of the pen.
std::uint32_t opcodeOf(const AssemblyToken& token) {
  if (const auto known = opcodeNamed(token.text)) return *known;
  if (!std::ranges::all_of(token.text.substr(token.text.size() - 2), absl::ascii_isupper))
    token.fail("'{:.60}' is not an instruction", token.text);
  return kOpUnknown;
}

class ListingReader {
 public:
  ListingReader(std::string_view text, SpirvVersion version, std::size_t firstLine)
      : tokens_(text, firstLine),
        listing_{{spv::MagicNumber, versionWord(version), 0, 0, 0}, {""}} {}

  Listing read() {
    while (tokens_.peek().type != Type::End) readInstruction();
    return std::move(listing_);
  }

 private:
  using Type = AssemblyToken::Type;

  void readInstruction() {
    std::optional<AssemblyToken> result;
    if (tokens_.atResult()) {
      result = tokens_.take();
      tokens_.take();
    }
    const AssemblyToken name = tokens_.take();
    if (name.type != Type::Opcode)
      name.fail("expected an instruction, found '{:.40}'", firstLine(name.text));
    if (name.text == "OpUnknown" || name.text[0] == '!') return readRawInstruction(name);
    const std::uint32_t op = opcodeOf(name);
    const auto [hasResult, hasType] =
        op == kOpUnknown ? ResultForm{result.has_value(), result.has_value()} : resultFormOf(op);
    if (hasResult != result.has_value())
      name.fail("{} {} result id", name.text, hasResult ? "needs a" : "has no");
    std::vector<AssemblyToken> operands = takeOperands(op);
    const OperandPattern* const pattern = operandPatternOf(op);
    if (pattern != nullptr) requireMatch(name, operands, *pattern);
    if (result) operands.insert(operands.begin() + (hasType && !operands.empty() ? 1 : 0), *result);
    write(name, op, operands, pattern != nullptr);
  }

  // The disassembler's `OpUnknown(opcode, words)` or the assembler's `!word`, whose operands say
  // nothing of what they are.
  void readRawInstruction(const AssemblyToken& name) {
    const std::vector<AssemblyToken> operands = takeOperands(kOpUnknown);
    const bool isWord = name.text[0] == '!';
    if (!isWord && operands.empty()) name.fail("OpUnknown needs an opcode");
    const auto op =
        static_cast<std::uint32_t>(integerValue(isWord ? name : operands[0]) & spv::OpCodeMask);
    if (operandPatternOf(op) != nullptr) name.fail("write {} by its name", opcodeName(op));
    write(name, op, {}, false);
  }

  std::vector<AssemblyToken> takeOperands(std::uint32_t op) {
    std::vector<AssemblyToken> operands;
    while (tokens_.peek().type != Type::End && !tokens_.atInstruction()) {
      const AssemblyToken& token = operands.emplace_back(tokens_.take());
      // Only extended instructions have names in lower case.
      const bool isProse = token.type == Type::Word && !absl::ascii_isupper(token.text[0]) &&
                           op != spv::OpExtInst && op != kOpUnknown;
      if (token.type == Type::Stray && token.text[0] == '"')
        token.fail("this string is never closed");
      if (token.type == Type::Stray || token.type == Type::Equals || isProse)
        token.fail("'{:.40}' is neither an operand nor an instruction", token.text);
      if (operands.size() > spv::OpCodeMask) token.fail("the instruction has too many operands");
    }
    return operands;
  }

  static void requireMatch(const AssemblyToken& name, const std::vector<AssemblyToken>& operands,
                           const OperandPattern& pattern) {
    std::string types;
    for (const AssemblyToken& operand : operands) types += static_cast<char>(operand.type);
    if (!RE2::FullMatch(types, pattern.types)) name.fail("{} takes {}", name.text, pattern.meaning);
  }

  void write(const AssemblyToken& name, std::uint32_t op,
             const std::vector<AssemblyToken>& operands, bool exactly) {
    Words& words = listing_.words;
    const std::size_t start = words.size();
    words.push_back(op);
    for (const AssemblyToken& operand : operands) {
      if (operand.type == Type::Id) {
        words.push_back(idOf(operand.text));
      } else if (!exactly) {
        words.push_back(0);
      } else if (operand.type == Type::String) {
        appendString(operand.unquoted(), words);
      } else if (operand.type == Type::Word) {
        words.push_back(enumerantValue(operand.text));
      } else if (op == spv::OpSwitch) {
        words.push_back(static_cast<std::uint32_t>(listing_.switchLiterals.size()));
        listing_.switchLiterals.push_back(integerValue(operand));
      } else {
        words.push_back(static_cast<std::uint32_t>(integerValue(operand)));
      }
    }
    const std::size_t count = words.size() - start;
    if (count > spv::OpCodeMask) name.fail("the instruction is longer than 65,535 words");
    words[start] |= static_cast<std::uint32_t>(count) << spv::WordCountShift;
  }

  static void appendString(std::string_view text, Words& words) {
    const std::size_t start = words.size();
    words.resize(start + text.size() / 4 + 1);
    std::ranges::copy(text, reinterpret_cast<char*>(&words[start]));
  }

  std::uint32_t idOf(std::string_view spelling) {
    const auto [known, added] = ids_.try_emplace(spelling, listing_.spellings.size());
    if (added) listing_.spellings.emplace_back(spelling);
    return known->second;
  }

  AssemblyTokens tokens_;
  Listing listing_;
  absl::flat_hash_map<std::string_view, std::uint32_t> ids_;
};

}  // namespace

Listing listingOf(std::string_view assembly, SpirvVersion version, std::size_t firstLine) {
  return ListingReader(assembly, version, firstLine).read();
}

bool looksLikeAssembly(std::string_view text) { return AssemblyTokens(text, 1).atInstruction(); }

}  // namespace cfgsmith
