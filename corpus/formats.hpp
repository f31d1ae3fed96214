#pragma once

#include "corpus/import.hpp"

namespace cfgsmith {

// The graphs of a file in any format but JSON, which alone is streamed.
void importWhole(std::string_view contents, const std::string& source, const OnGraph& onGraph);

}  // namespace cfgsmith
