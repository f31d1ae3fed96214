// Mends the branches on data that keep every path off some edge.
#pragma once

#include "emit/program/program.hpp"

namespace cfgsmith {

// Both take how often each edge was taken, by function, and return whether they changed a plan.

// A branch that always goes one way gets the input mixed into its data, or next time a gate.
bool mendOneSidedBranches(Program& program, const std::vector<Adjacency>& timesTaken);
// Gates those that dominate an edge that was not taken.
bool gateWaysToLostEdges(Program& program, const std::vector<Adjacency>& timesTaken);

}  // namespace cfgsmith
