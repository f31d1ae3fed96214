#pragma once

#include "alloy/syntax.hpp"

namespace cfgsmith::alloy {

// What every Alloy module can use without opening anything: integer and sequence helpers.
const Module& standardLibrary();
// util/relation.
const Module& relationLibrary();

}  // namespace cfgsmith::alloy
