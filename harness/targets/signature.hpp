// Boils a failure down to what stays the same from one test to the next.
#pragma once

#include "corpus/fault.hpp"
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
// The same for a process, perhaps on another machine, that has named its own end, such as
// `Aborted`.
Outcome crashOutcome(const std::string& cause, std::string_view output);

// Its signature with offsets in place of functions' names, as cfgsmith 0.2 wrote it into findings
// and known-issues lines, and as a stripped build gives it.
std::string signatureByOffsets(const Fault& fault);
// Whether two faults have one symptom, as far as that can be told across builds.
bool failsTheSameWay(const Fault& before, const Fault& now);

}  // namespace cfgsmith
