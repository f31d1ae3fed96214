#pragma once

#include <cstdint>
#include <string_view>

namespace cfgsmith {

// The same on every machine and in every release, so it may be stored.
std::uint64_t hashOf(std::string_view bytes);

}  // namespace cfgsmith
