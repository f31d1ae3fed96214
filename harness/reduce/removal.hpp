#pragma once

#include "harness/reduce/reducer.hpp"

namespace cfgsmith {

// The case with one ingredient taken out, and as much of the rest left as can be. Taking out calls
// gives one case for each function. There is none if the graph cannot do without it, or if the time
// runs out.
std::vector<Case> without(const Case& source, const CaseTags& tag, const Admissible& admissible,
                          const Deadline& deadline);

}  // namespace cfgsmith
