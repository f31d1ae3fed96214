// Finds the blocks of the entry point where the specification says which invocations are together.
#pragma once

#include "emit/program/program.hpp"

namespace cfgsmith {

// Both need the paths to have been planned.
void findUniformBlocks(Program& program);
// It also notes, by position, the invocations of its workgroup that must take part in each ballot.
void findCertainTangles(Program& program);

}  // namespace cfgsmith
