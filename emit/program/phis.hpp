#pragma once

#include <bitset>

#include "emit/program/program.hpp"

namespace cfgsmith {

// Which of a function's variables need a phi in which block.
struct PhiPlacement {
  using Set = std::bitset<128>;  // By place in `variables`.

  PhiPlacement(const Program& program, std::uint32_t index);

  [[nodiscard]] std::size_t placeOf(VariableId variable) const {
    return static_cast<std::size_t>(std::ranges::lower_bound(variables, variable) -
                                    variables.begin());
  }

  std::vector<VariableId> variables;  // Those that live in phis, in order.
  std::vector<Set> phis;              // By block. Empty if there are no such variables.
  Adjacency predecessors;             // Each once.
  // A variable with no phi in a block has the value that this one ends with: its immediate
  // dominator, or the entry if no branch reaches it.
  std::vector<BlockId> source;
};

}  // namespace cfgsmith
