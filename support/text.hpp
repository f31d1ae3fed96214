#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cfgsmith {

// Text from a file, driver or tool, with control characters and broken UTF-8 made harmless. Line
// breaks and tabs stay.
std::string printable(std::string_view text);

std::string firstLine(std::string_view text);

// The items of lists such as "a, b", without white space or empty items.
std::vector<std::string> commaSeparated(const std::vector<std::string>& lists);

// One word for a POSIX shell.
std::string shellQuoted(std::string_view word);

}  // namespace cfgsmith
