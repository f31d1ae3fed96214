#pragma once

#include "alloy/formula.hpp"
#include "alloy/hierarchy.hpp"

namespace cfgsmith::alloy {

// What the scopes of a command come to, by Alloy's rules.
struct Scopes {
  // Throws an InputError if one is missing or contradicts a declaration.
  Scopes(const Command& command, Hierarchy& hierarchy, TermBuilder& terms);

  BlockId fewestBlocks = 1;
  BlockId mostBlocks = 1;
  Bounds bounds;
  std::shared_ptr<const Helpers> helpers;  // Null if there are none.
  Terms demands;
};

}  // namespace cfgsmith::alloy
