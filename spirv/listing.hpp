#pragma once

#include <absl/container/flat_hash_set.h>

#include "spirv/module.hpp"

namespace cfgsmith {

// A module to be judged, with its ids as its file spells them.
struct Listing {
  Words words;
  std::vector<std::string> spellings;  // By id. A binary module has none.
};

// Reads assembly of any age, where the library reads only what is older than itself. The words are
// exact as far as control flow goes, and fit for nothing else: other operands may be left as 0.
// Throws an InputError that starts with the line and column.
Listing listingOf(std::string_view assembly, SpirvVersion version, std::size_t firstLine = 1);

// Whether the text starts as assembly does, after any comments.
bool looksLikeAssembly(std::string_view text);

// The integers of more than 32 bits. A switch's literals are as wide as its selector.
class WideIntegers {
 public:
  void note(const Instruction& instruction);
  [[nodiscard]] bool has(std::uint32_t value) const { return values_.contains(value); }

 private:
  absl::flat_hash_set<std::uint32_t> types_;
  absl::flat_hash_set<std::uint32_t> values_;
};

}  // namespace cfgsmith
