// When two findings are one bug, and the one way into a campaign's groups.
#pragma once

#include "corpus/store.hpp"

namespace cfgsmith {

bool areOneBug(const Group& one, const Group& other);

// Adds a group and writes its finding, or merges it with those that are the same bug. Returns
// whether it is a bug that the campaign did not have.
bool fileGroup(Store& store, Group group, Finding finding);

// Writes a group's folder, with what the group now knows of the finding.
void saveGroup(const Store& store, const Group& group, Finding finding);

}  // namespace cfgsmith
