#pragma once

#include "spirv/module.hpp"

namespace cfgsmith {

// A module to be judged, with its ids as its file spells them.
struct Listing {
  Words words;
  std::vector<std::string> spellings;  // By id. A binary module has none.
  // Assembly may use a selector before saying how wide it is, so its switches hold indices here.
  std::vector<std::uint64_t> switchLiterals;
};

// Reads assembly of any age, where the library reads only what is older than itself. The words are
// exact as far as control flow goes, and fit for nothing else: other operands may be left as 0.
// Throws an InputError that starts with the line and column.
Listing listingOf(std::string_view assembly, SpirvVersion version, std::size_t firstLine = 1);

// Whether the text starts as assembly does, after any comments.
bool looksLikeAssembly(std::string_view text);

}  // namespace cfgsmith
