#pragma once

#include "emit/test.hpp"
#include "runner/target.hpp"

namespace cfgsmith {

// What a run of Amber came to, if its output says more than its exit status.
std::optional<Outcome> readAmberOutput(const Outcome& run);

}  // namespace cfgsmith
