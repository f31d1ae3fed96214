// Boils a failure down to what stays the same from one test to the next.
#pragma once

#include "runner/target.hpp"

namespace cfgsmith {

// The telling line of a tool's output, without its numbers, quoted names and paths.
std::string messageSignature(std::string_view output);
// Whether a signature says no more than that something went wrong.
bool isGeneric(const std::string& signature);
// A few thousand bytes of the output, with the telling line among them.
std::string excerptOf(std::string_view output);

bool hasSanitizerReport(std::string_view output);
// The signature is a sanitizer's report, a failed assertion or the top of a stack; it is empty if
// the output has none. The signal is 0 for a process that exited by itself.
Outcome crashOutcome(int signal, std::string_view output);
// The same for a process that has named its own end, such as `Aborted`.
Outcome crashOutcome(const std::string& cause, std::string_view output);

}  // namespace cfgsmith
