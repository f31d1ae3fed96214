// A module cut into functions and blocks at its OpFunction and OpLabel instructions, whatever rules
// the pieces break.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "spirv/listing.hpp"

namespace cfgsmith {

struct WrittenBlock {
  std::uint32_t label;
  std::span<const Instruction> code;  // Up to the next label, or the function's end.
};

struct WrittenFunction {
  std::uint32_t id;
  std::vector<WrittenBlock> blocks;
  // What belongs in a block, but stands before the first or outside the function.
  std::vector<Instruction> strays;
};

// An OpSwitch's literals and labels, without its default.
using SwitchCases = std::vector<std::pair<std::uint64_t, std::uint32_t>>;

class WrittenModule {
 public:
  // The listing must outlive it. Throws an InputError if it is cut short or is no shader.
  explicit WrittenModule(const Listing& listing);
  WrittenModule(const WrittenModule&) = delete;
  WrittenModule& operator=(const WrittenModule&) = delete;

  // Such as `%done`, `%300`, or `%300 (done)` where OpName adds to a mere number.
  [[nodiscard]] std::string nameOf(std::uint32_t id) const;
  [[nodiscard]] std::string functionName(std::uint32_t id) const;
  [[nodiscard]] SwitchCases casesOf(const Instruction& opSwitch) const;
  // One of its cases' literals, with a sign if the selector has one.
  [[nodiscard]] std::string literalText(const Instruction& opSwitch, std::uint64_t literal) const;
  [[nodiscard]] bool isDefinedTwice(std::uint32_t id) const { return redefined_.contains(id); }
  // Debug information may stand between blocks. Of that, only the older kinds may precede OpPhi.
  [[nodiscard]] bool isDebugInformation(const Instruction& instruction) const;
  [[nodiscard]] bool mayPrecedePhi(const Instruction& instruction) const;

  std::vector<WrittenFunction> functions;  // All but those to be linked in.
  absl::flat_hash_set<std::uint32_t> functionIds;
  absl::flat_hash_set<std::uint32_t> entryPoints;
  absl::flat_hash_set<std::uint32_t> maximallyReconverging;  // Entry points with that mode.

 private:
  struct IntegerType {
    std::uint32_t width;
    bool isSigned;
  };

  void noteDeclaration(const Instruction& instruction);
  void noteResult(const Instruction& instruction);
  [[nodiscard]] IntegerType selectorOf(const Instruction& opSwitch) const;
  void cutIntoFunctions();
  [[nodiscard]] WrittenFunction functionOf(std::span<const Instruction> code) const;
  [[nodiscard]] std::string spellingOf(std::uint32_t id) const;
  [[nodiscard]] std::string_view setOf(const Instruction& instruction) const;

  const Listing& listing_;
  std::vector<Instruction> code_;
  absl::flat_hash_map<std::uint32_t, IntegerType> integerTypes_;
  absl::flat_hash_map<std::uint32_t, IntegerType> integers_;
  absl::flat_hash_set<std::uint32_t> defined_;
  absl::flat_hash_set<std::uint32_t> redefined_;
  absl::flat_hash_set<std::uint32_t> capabilities_;
  absl::flat_hash_map<std::uint32_t, std::string_view> names_;
  absl::flat_hash_map<std::uint32_t, std::string_view> extendedSets_;
};

}  // namespace cfgsmith
