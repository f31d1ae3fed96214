// Places the operations that need invocations to be together, only where the specification says
// that they are.
#pragma once

#include "emit/program/program.hpp"

namespace cfgsmith {

// Both need the paths to have been planned.
void placeBarriers(Program& program, Random& random);
// Returns, by position, the invocations of its workgroup that must take part in each ballot.
Words placeBallots(Program& program, Random& random);

}  // namespace cfgsmith
