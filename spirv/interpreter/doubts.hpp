// How far devices may differ on a value that the interpreter has computed.
#pragma once

#include "spirv/interpreter/executable.hpp"

namespace cfgsmith::interpreter {

// From least to greatest.
enum class Doubt : std::uint8_t {
  None,
  SignOfZero,  // Which no arithmetic or comparison passes on.
  Rounding,    // Also for denormals, infinities and NaNs, which a device need not keep.
  Undefined,
};

// Of a Compute step's result, given the cells and their doubts.
Doubt doubtOfResult(const Step& step, const Origin& origin, std::span<const Cell> cells,
                    std::span<const Doubt> doubts);

}  // namespace cfgsmith::interpreter
