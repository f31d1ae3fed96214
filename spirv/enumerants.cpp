#include "spirv/enumerants.hpp"

#include <absl/container/flat_hash_map.h>

namespace cfgsmith {

std::string_view enumerantName(std::string_view kind, std::uint32_t value) {
  using Key = std::pair<std::string_view, std::uint32_t>;
  static constexpr std::pair<Key, std::string_view> kAll[] = {
#include "enumerants.inc"
  };
  static const absl::flat_hash_map<Key, std::string_view> kNames(std::begin(kAll), std::end(kAll));
  const auto found = kNames.find(Key(kind, value));
  return found == kNames.end() ? "" : found->second;
}

}  // namespace cfgsmith
