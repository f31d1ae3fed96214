// Judges by cfgsmith's own SPIR-V interpreter, and by software drivers where it needs a second.
#pragma once

#include "emit/test.hpp"
#include "harness/oracle/verdict.hpp"
#include "runner/target.hpp"
#include "spirv/interpreter/audit.hpp"

namespace cfgsmith {

// The test's module must be valid. Its `expected` gives only the size of the trace.
Interpretation resultOf(const Test& test);
Audit auditOf(const Test& test);

// Inconclusive if the module has an instruction that the interpreter lacks.
Verdict verdictOfInterpreter(const Test& test);
// The expected result comes from the program, so this checks the module that was written for it.
std::optional<OwnError> checkOwnTest(const Test& test);

// What each software driver makes of the changed test: a skip from one that fails the original.
using AskDrivers = std::function<std::vector<Verdict>(const Test& changed)>;

// Of the module that a tool made from a test. A wrong result gets a second opinion if `confirming`.
Verdict verdictOnOutput(const Test& original, Words output, bool confirming,
                        const AskDrivers& askDrivers);

}  // namespace cfgsmith
