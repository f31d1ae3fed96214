#pragma once

#include <functional>

#include "corpus/finding.hpp"

namespace cfgsmith {

// Whether a graph may take the place of a failing case's.
using Admissible = std::function<bool(const Graph&)>;

// A valid graph stays valid, and an invalid one breaks no further rule.
Admissible admissibleFor(const Finding& failure);

}  // namespace cfgsmith
