#pragma once

#include "corpus/store.hpp"
#include "harness/oracle/verdict.hpp"

namespace cfgsmith {

// Counts tests under a verdict that is no finding. The first case of each error, and of each kind
// of inconclusive run, is kept in a folder; `caseOf` makes its record.
void tally(Store& store, const std::string& target, const Verdict& verdict, std::uint64_t count,
           const std::function<Finding()>& caseOf);

}  // namespace cfgsmith
