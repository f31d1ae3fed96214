// Stacks as cfgsmith shows them: `#1 function at source:line [library.so+0x12]`, with `??` for a
// function that has no name. They have no address that changes from run to run.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace cfgsmith {

// A file on another machine may differ from the one at its path here, so it is not looked at.
enum class FilesAre : std::uint8_t { Here, Elsewhere };

// With glibc's frames rewritten, and a sanitizer's if it named none.
std::string withNamedFrames(std::string_view output, FilesAre files);
// Back to how glibc prints them, but for the addresses.
std::string withUnnamedFrames(std::string output);

struct NamedFrame {
  std::string function;  // Empty if it has no name.
  std::string file;
  std::string offset;  // Such as `+0x12`.
};
std::optional<NamedFrame> namedFrameIn(std::string_view line);

}  // namespace cfgsmith
