// Validation that an old validator's bugs cannot veto. The validator stops at its first objection,
// so passing over a wrong one would leave the rest unchecked; these are the checks of that rest.
#pragma once

#include "spirv/module.hpp"

namespace cfgsmith {

// Whether a validator's error is one that releases before 2025.1 also give for valid graphs.
bool mayBeValidatorBug(std::string_view error);

// The first use of a value that its definition does not dominate. The linked library must be able
// to parse the module.
std::optional<std::string> undominatedUse(const Words& module);

// With each branch made an OpUnreachable, so that a validator goes on to the module's decorations,
// interfaces and stages.
Words withoutBranches(const Words& module);

// What validationError would have gone on to find, apart from the rules that graphsOf reports, had
// it not objected to a graph's structure.
std::optional<std::string> errorBeyondStructure(const Words& module);

// What stands of the linked validator's error on a test's module. Nothing does if the error may be
// one of its known bugs, the specification clearly allows each graph, and every other check passes.
std::optional<std::string> standingError(const Words& module, const std::string& error);

// Why a test's module must not reach a driver, if it must not.
std::optional<std::string> malformation(const Words& module);

}  // namespace cfgsmith
