#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cfgsmith {

// "; did you mean X?" for the known name nearest to a misspelt one, or nothing if none is near.
std::string suggestion(std::string_view misspelt, const std::vector<std::string_view>& known);

}  // namespace cfgsmith
