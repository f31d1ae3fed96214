#pragma once

#include "harness/filing/inquiry.hpp"

namespace cfgsmith {

// Adds `role: version` for a program that took part, unless that role has its line already.
void addVersion(Inquiry& inquiry, const std::string& role, const std::string& program,
                const std::string& flag = "--version");
// For a target whose own version has no number, the package or checksum of each of its programs.
void addBuildOfTarget(Inquiry& inquiry);

}  // namespace cfgsmith
