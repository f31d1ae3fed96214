// What the SPIR-V specification says of a finding's test. Sections are those of 1.6, revision 6.
#pragma once

#include "corpus/finding.hpp"

namespace cfgsmith {

// Its number and title.
std::optional<std::string_view> sectionOfRule(std::string_view rule);
// For a validator's finding: where the rules that it overlooks, or misapplies, are written.
std::string noteOnSections(const Finding& finding);
// Whether the control flow is valid in SPIR-V 1.6. Nothing if it is not valid in its own version.
std::optional<std::string> noteOnNewestSpirv(const Words& module);

}  // namespace cfgsmith
