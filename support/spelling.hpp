#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cfgsmith {

// "; did you mean X?" for the known name nearest to a misspelt one, or nothing if none is near.
std::string suggestion(std::string_view misspelt, const std::vector<std::string_view>& known);

// The names in a table whose entries each have one.
template <class Table>
std::vector<std::string_view> namesIn(const Table& table) {
  std::vector<std::string_view> names;
  names.reserve(std::size(table));
  for (const auto& entry : table) names.emplace_back(entry.name);
  return names;
}

// Such as `1 group` or `2 groups`.
std::string countOf(std::uint64_t count, std::string_view noun);

}  // namespace cfgsmith
