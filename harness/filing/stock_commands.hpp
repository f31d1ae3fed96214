#pragma once

#include "harness/filing/inquiry.hpp"

namespace cfgsmith {

// Adds the commands that show the fault without cfgsmith, and what they print and write. They write
// only to files that no finding's folder has.
void addStockCommands(Inquiry& inquiry);

// With Amber's own validation off, if an old validator may wrongly reject the test.
CommandLine amberLineFor(const std::string& program, const std::string& script, const Test& test);

}  // namespace cfgsmith
