// Names the code at an address of a program or library, by its symbol table and its DWARF.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cfgsmith {

struct CodePlace {
  std::string file;    // A path, or a program on the PATH.
  std::string symbol;  // That the offset is from. Without one, it is an address in the file.
  std::uint64_t offset = 0;

  auto operator<=>(const CodePlace&) const = default;
};

// Each part is empty if the file does not tell.
struct CodeName {
  std::string function;
  std::string source;  // `file:line`
};

// Answers are remembered until the file changes, as a large library takes a while to search.
std::vector<CodeName> namesOfCode(const std::vector<CodePlace>& places);

// A symbol without what changes between builds or only makes it long: parameters, template
// arguments, and the marks of a compiler's copies, such as `.isra.0`.
std::string functionNameOf(const std::string& symbol);

}  // namespace cfgsmith
