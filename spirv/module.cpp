#include "spirv/module.hpp"

#include <array>
#include <cstring>
#include <memory>
#include <spirv-tools/libspirv.hpp>
#include <spirv/unified1/spirv.hpp>

#include "spirv/opcodes.hpp"
#include "support/error.hpp"

namespace cfgsmith {
namespace {

// Setting the library up costs more than validating a skeleton, so each thread keeps one.
class Tools {
 public:
  static Tools& get(const std::string& environment) {
    thread_local std::vector<std::unique_ptr<Tools>> kept;
    for (const auto& tools : kept) {
      if (tools->environment_ == environment) return *tools;
    }
    return *kept.emplace_back(new Tools(environment));
  }

  spvtools::SpirvTools library;
  std::string message;
  spv_position_t position{};

 private:
  static spv_target_env parsed(const std::string& name) {
    spv_target_env environment = SPV_ENV_UNIVERSAL_1_0;
    spvParseTargetEnv(name.c_str(), &environment);
    return environment;
  }

  explicit Tools(const std::string& environment)
      : library(parsed(environment)), environment_(environment) {
    library.SetMessageConsumer(
        [this](spv_message_level_t, const char*, const spv_position_t& where, const char* text) {
          message = text;
          position = where;
        });
  }

  std::string environment_;
};

}  // namespace

std::string_view asBytes(const Words& words) {
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(words[0])};
}

bool isSpirvBinary(std::string_view bytes) {
  return bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03");
}

Words moduleFromBytes(std::string_view bytes) {
  if (!isSpirvBinary(bytes)) throw InputError("not a SPIR-V module");
  if (bytes.size() % 4 != 0 || bytes.size() < 4 * kHeaderWords) {
    throw InputError("the module is cut short, at {} bytes", bytes.size());
  }
  Words words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  if (words[0] != spv::MagicNumber) {
    for (std::uint32_t& word : words) word = __builtin_bswap32(word);
  }
  return words;
}

SpirvVersion versionOf(const Words& module) {
  return std::min(SpirvVersion{module[1] >> 8 & 0xff}, kNewestSpirv);
}

unsigned vulkanMinorFor(SpirvVersion version) {
  return std::array{0U, 1U, 1U, 1U, 2U, 2U, 3U}.at(version.minor);
}

SpirvVersion newestSpirvFor(unsigned vulkanMinor) {
  SpirvVersion version = kNewestSpirv;
  while (vulkanMinorFor(version) > vulkanMinor) --version.minor;
  return version;
}

std::string targetEnvironment(SpirvVersion version) {
  return fmt::format("vulkan1.{}", vulkanMinorFor(version));
}

std::optional<std::string> validationError(const Words& module) {
  Tools& tools = Tools::get(targetEnvironment(versionOf(module)));
  // Readable names would cost a pass over every module.
  spvtools::ValidatorOptions options;
  options.SetFriendlyNames(false);
  if (tools.library.Validate(module.data(), module.size(), options)) return std::nullopt;
  return tools.message;
}

bool concernsStructure(std::string_view error) {
  const auto mentions = [&](std::string_view text) {
    return error.find(text) != std::string::npos;
  };
  return mentions("construct") || mentions("structured") || mentions("ack-edge");
}

std::optional<std::ptrdiff_t> reconvergenceModeIn(const Words& module) {
  for (const auto& [op, operands] : instructionsOf(module)) {
    if (op == spv::OpExecutionMode && operands.size() == 2 && operands[1] == kMaximallyReconverges)
      return operands.data() - 1 - module.data();
  }
  return std::nullopt;
}

Words withoutReconvergenceMode(const Words& module) {
  Words result = module;
  if (const auto start = reconvergenceModeIn(module))
    result.erase(result.begin() + *start, result.begin() + *start + 3);
  return result;
}

Words assemble(std::string_view text, SpirvVersion version, std::size_t firstLine) {
  Tools& tools = Tools::get("spv1.6");
  Words module;
  if (!tools.library.Assemble(std::string(text), &module)) {
    throw InputError("{}:{}: {:.200}", firstLine + tools.position.line, tools.position.column + 1,
                     tools.message);
  }
  module[1] = versionWord(version);
  return module;
}

std::string spirvToolsVersion() {
  return fmt::format("SPIRV-Tools {}", spvSoftwareVersionString());
}

std::vector<Instruction> instructionsOf(const Words& module) {
  constexpr std::size_t kUsualWords = 3;
  std::vector<Instruction> instructions;
  instructions.reserve(module.size() / kUsualWords);
  for (std::size_t at = kHeaderWords; at < module.size();) {
    const std::size_t count = module[at] >> spv::WordCountShift;
    if (count == 0 || count > module.size() - at) {
      throw InputError("the instruction at word {} is cut short or has no length", at);
    }
    Instruction& instruction = instructions.emplace_back();
    instruction.op = module[at] & spv::OpCodeMask;
    instruction.operands = std::span(module).subspan(at + 1, count - 1);
    at += count;
  }
  return instructions;
}

}  // namespace cfgsmith
