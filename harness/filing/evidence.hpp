#pragma once

#include "harness/oracle/oracle.hpp"

namespace cfgsmith {

// Names among Evidence::files.
inline constexpr const char* kMessageFile = "message.txt";
inline constexpr const char* kStackFile = "stack.txt";
inline constexpr const char* kOutputScript = "output.amber";

// As much as there is time for. It has the commands even if there is none.
Evidence gatherEvidence(Oracle& oracle, const TargetInfo& target, const Finding& finding,
                        const Deadline& deadline);

}  // namespace cfgsmith
