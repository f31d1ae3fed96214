#pragma once

#include <compare>

#include "spirv/editing/editable_module.hpp"

namespace cfgsmith::edits {

// Every edit must lower it, so that reduction ends.
struct Weight {
  std::size_t instructions = 0;
  std::size_t computations = 0;
  std::size_t operands = 0;
  std::size_t computedIndexes = 0;
  std::size_t computedOperands = 0;
  std::size_t oddities = 0;  // Hints, unused results, and constants that are not yet fixed.

  auto operator<=>(const Weight&) const = default;
};

Weight weightOf(const EditableModule& module);

}  // namespace cfgsmith::edits
