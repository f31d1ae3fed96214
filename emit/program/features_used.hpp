#pragma once

#include "emit/program/recipe.hpp"

namespace cfgsmith {

// The features that leave a mark on a recipe's module. One that no block happened to get is not
// among them, and `phi` is whenever there is an OpPhi, as in a counted loop.
Features featuresUsed(const Recipe& recipe);
// With all that they bring into a module.
Features withImplied(const Features& features);

}  // namespace cfgsmith
