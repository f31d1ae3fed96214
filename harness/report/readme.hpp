#pragma once

#include "corpus/finding.hpp"

namespace cfgsmith {

// A stored shell command runs only when it is named, so this names it.
std::string commandToReplay(const std::filesystem::path& folder, const std::string& target);

std::string readmeOf(const Finding& finding, const std::filesystem::path& folder);
// In Markdown, for the tracker of the project at fault.
std::string bugReportOf(const Finding& finding);
// For a case that is kept although it is no finding.
std::string readmeOfCase(const Finding& kept, const std::string& why,
                         const std::filesystem::path& folder);

}  // namespace cfgsmith
