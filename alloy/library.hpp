#pragma once

#include "alloy/syntax.hpp"

namespace cfgsmith::alloy {

// What every Alloy module can use without opening anything: integer and sequence helpers.
const Module& standardLibrary();
// util/relation.
const Module& relationLibrary();
// The text of a module of util/ that has signatures or parameters; empty for any other path.
// util/ordering expects to be given `before` and `step`: the order, and its neighbours.
std::string_view librarySource(std::string_view path);

}  // namespace cfgsmith::alloy
