#pragma once

#include <string>

namespace cfgsmith {

// cfgsmith's version, then those of the libraries that its results depend on.
std::string versions();

}  // namespace cfgsmith
