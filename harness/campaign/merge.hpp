#pragma once

#include "corpus/store.hpp"

namespace cfgsmith {

// Takes in the groups, open failures, problems, totals and coverage of other campaigns. One that
// is damaged, or did not finish, becomes a problem. No case is counted twice: if the shards have
// all that the store has, they are counted afresh, and otherwise one that it has adds only
// findings.
void mergeShards(Store& store, const std::vector<std::string>& folders);

}  // namespace cfgsmith
