// The linked SPIRV-Tools, and modules as words and bytes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/predicate.hpp"

namespace cfgsmith {

using Words = std::vector<std::uint32_t>;
inline constexpr std::size_t kHeaderWords = 5;

std::string_view asBytes(const Words& words);
bool isSpirvBinary(std::string_view bytes);
// Accepts either byte order. Throws an InputError if the bytes cannot be a module.
Words moduleFromBytes(std::string_view bytes);
constexpr std::uint32_t versionWord(SpirvVersion version) { return 1U << 16 | version.minor << 8; }
SpirvVersion versionOf(const Words& module);

// The oldest Vulkan that accepts a version of SPIR-V: its minor version, and its name in the tools.
unsigned vulkanMinorFor(SpirvVersion version);
std::string targetEnvironment(SpirvVersion version);
SpirvVersion newestSpirvFor(unsigned vulkanMinor);

// Why the module is not valid for Vulkan, if it is not.
std::optional<std::string> validationError(const Words& module);
// Whether such an error is about the structure of a control-flow graph alone.
bool concernsStructure(std::string_view error);
// Tests with ballots have one execution mode that older tools do not know. This is the word at
// which its instruction starts.
std::optional<std::ptrdiff_t> reconvergenceModeIn(const Words& module);
Words withoutReconvergenceMode(const Words& module);
// With readable names, so assembling it gives the same module but for the numbers of its ids.
std::string disassemble(const Words& module);
// Accepts the instructions of every version that the library knows, and marks the result as
// `version`. Throws an InputError that starts with the line and column.
Words assemble(std::string_view text, SpirvVersion version, std::size_t firstLine = 1);
std::string spirvToolsVersion();

struct Instruction {
  std::uint32_t op;
  std::span<const std::uint32_t> operands;
};

// Throws an InputError if a word count is wrong. Unlike the library's parser, it passes over
// instructions that are newer than the library.
std::vector<Instruction> instructionsOf(const Words& module);

}  // namespace cfgsmith
