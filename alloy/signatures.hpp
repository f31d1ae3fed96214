// The signatures that a graph stands for. A file may add facts and fields to them, but not reshape
// them.
#pragma once

#include <span>

#include "alloy/syntax.hpp"

namespace cfgsmith::alloy {

inline constexpr std::string_view kReachableSignature = "StructurallyReachableBlock";

bool isModelSignature(std::string_view name);
bool isModelField(std::string_view signature, std::string_view field);

// Throws an InputError if one of the model's signatures is missing, or differs.
void requireModelSignatures(std::span<const Signature* const> declared, const std::string& source);

}  // namespace cfgsmith::alloy
