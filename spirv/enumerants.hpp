#pragma once

#include <cstdint>
#include <string_view>

namespace cfgsmith {

// As assembly spells it, or empty if it is not known. `kind` is the prefix that it has in
// SPIRV-Headers, and one of those in cmake/opcodes.cmake. For a mask, `value` is a bit's number.
std::string_view enumerantName(std::string_view kind, std::uint32_t value);

}  // namespace cfgsmith
