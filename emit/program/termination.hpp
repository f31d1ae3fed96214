// Why a test ends. Steering plays against the data: from any block, the decision 0 must lead to a
// return whichever way the branches on data go.
#pragma once

#include "emit/program/program.hpp"

namespace cfgsmith {

// Steers or gates each branch that could strand an invocation, and fills in `toReturn`.
void keepReturnsInReach(Function& function);

// Whether it ends from any block, whatever its variables and counters hold.
bool alwaysEnds(const Function& function);

}  // namespace cfgsmith
