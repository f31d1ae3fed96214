#pragma once

#include "corpus/store.hpp"

namespace cfgsmith {

// Takes in the groups, open failures, problems, totals and coverage of other campaigns. One that
// cannot be read, or did not finish, becomes a problem. Throws an InputError if one is there
// already.
void mergeShards(Store& store, const std::vector<std::string>& folders);

}  // namespace cfgsmith
