#pragma once

#include "harness/oracle/oracle.hpp"

namespace cfgsmith {

// Shrinks a finding's module instruction by instruction, and then its buffers, until nothing more
// goes or the time runs out. The module stays valid and defined, and its expected result is worked
// out anew. A finding that is flaky, or loses its device, comes back as it was.
Finding reduceModule(Oracle& oracle, const TargetInfo& target, const Finding& finding,
                     const Deadline& deadline);

}  // namespace cfgsmith
