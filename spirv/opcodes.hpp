// What cfgsmith knows of opcodes: those of the SPIRV-Headers that it was built with, and the newer
// ones that bear on control flow.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace cfgsmith {

// Newer than Debian 12's headers.
inline constexpr std::uint32_t kOpUntypedVariable = 4418;
inline constexpr std::uint32_t kOpAbort = 5121;
inline constexpr std::uint32_t kMaximallyReconverges = 6023;
// Stands for an instruction of which only the name is known.
inline constexpr std::uint32_t kOpUnknown = 0xffff;

std::optional<std::uint32_t> opcodeNamed(std::string_view name);
// Empty for an opcode that is not known.
std::string_view opcodeName(std::uint32_t op);

struct ResultForm {
  bool hasResult = false;
  bool hasType = false;  // Which then comes before the result.
};
// Neither, for an opcode that is not known.
ResultForm resultFormOf(std::uint32_t op);

bool isVariable(std::uint32_t op);
bool isAtomic(std::uint32_t op);
bool isMerge(std::uint32_t op);
bool isBranch(std::uint32_t op);
bool isTerminator(std::uint32_t op);
// Whether Vulkan lets it move an invocation to another subgroup.
bool repacksInvocations(std::uint32_t op);

}  // namespace cfgsmith
