// The index.txt from which the Vulkan CTS makes a group of tests.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace cfgsmith {

inline constexpr const char* kCtsIndex = "index.txt";

// The description is cut down to what the CTS can read, and ends in a seal of the line.
std::string indexLine(const std::string& test, std::string description,
                      const std::vector<std::string>& requirements);

// An index's lines by their tests, or none if export cannot have written it just so.
std::map<std::string, std::string> exportedLinesOf(std::string_view index);

}  // namespace cfgsmith
