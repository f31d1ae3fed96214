#pragma once

#include "emit/program/program.hpp"

namespace cfgsmith {

// The features that leave a mark on a module. One that no block happened to get is not among
// them, and `phi` is whenever there is an OpPhi, as in a counted loop.
Features featuresUsed(const Program& program);
// Without planning its paths.
Features featuresUsed(const Recipe& recipe);

}  // namespace cfgsmith
