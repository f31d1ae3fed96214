// Boils a failure down to what stays the same from one test to the next.
#pragma once

#include "harness/targets/target.hpp"

namespace cfgsmith {

// The telling line of a tool's output, without its numbers, quoted names and paths.
std::string messageSignature(std::string_view output);

// For a process that a signal ended. The signature is its failed assertion, or else the top of the
// stack that the worker printed; it is empty if there is neither.
Outcome crashOutcome(int signal, std::string_view output);

}  // namespace cfgsmith
