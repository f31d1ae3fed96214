// What an edit leaves behind: unused statements, unreachable blocks and phis that are out of date.
#pragma once

#include "spirv/editing/editable_module.hpp"

namespace cfgsmith {

// Drops what is gone, and all that no effect or kept statement depends on.
void sweep(EditableModule& module);
// Marks as kept what `sweep` would drop.
void keepUnused(EditableModule& module);

// Drops the blocks that neither a branch nor a merge instruction leads to, and gives each phi one
// value for each predecessor. Zeros stand in for the values that are missing.
void mendBranches(EditableModule& module, EditableFunction& function);

}  // namespace cfgsmith
