// A seal is a hash of a file's name and contents, kept where the format's readers ignore it. It
// tells cfgsmith's untouched output from anything else, with no list of files beside it.
#pragma once

#include <string>
#include <string_view>

namespace cfgsmith {

// The name's ending gives the format: .amber, .spvasm, .dot, .svg, .xml, .spv, or .json for one
// object on one line.
std::string sealed(std::string_view name, std::string contents);
bool isSealed(std::string_view name, std::string_view contents);

}  // namespace cfgsmith
