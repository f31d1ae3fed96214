// The signatures that a graph can stand for. A file may add facts to them, but not reshape them.
#pragma once

#include <span>

#include "alloy/syntax.hpp"

namespace cfgsmith::alloy {

// Throws an InputError at the first signature or field that is not the model's, or if one is
// missing.
void requireModelSignatures(std::span<const Signature* const> declared, const std::string& source);

// A signature's own and inherited fields.
std::vector<std::string> fieldsOf(std::string_view signature);

// The formula that its parent, its multiplicity and `abstract` stand for.
std::string impliedFact(const Signature& signature);

}  // namespace cfgsmith::alloy
