#pragma once

#include "harness/reduce/reducer.hpp"

namespace cfgsmith {

// The marks of a reduced case, less those that its fault turns out not to need.
CaseTags neededMarks(const Case& reduced, Reduction& reduction);

}  // namespace cfgsmith
