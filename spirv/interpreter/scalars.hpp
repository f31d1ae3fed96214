// What each instruction computes from one component of its operands.
#pragma once

#include <cstdint>

namespace cfgsmith::interpreter {

// A scalar, with zeros above its width, or a pointer.
using Cell = std::uint64_t;

constexpr Cell lowBits(std::uint64_t count) {
  return count < 64 ? (Cell{1} << count) - 1 : ~Cell{0};
}

constexpr std::int64_t signExtended(Cell value, std::uint64_t width) {
  return static_cast<std::int64_t>(value << (64 - width)) >> (64 - width);
}

struct Scalars {
  Cell a;
  Cell b;
  Cell c;
  Cell d;
  Cell undefined;
  std::uint32_t width;  // Of `a`.
  std::uint32_t resultWidth;
};

// Its result may have stray bits above the result's width.
using Operation = Cell (*)(const Scalars&);

// Each is null for an instruction that is not of its kind. Integers include Booleans.
Operation integerOperation(std::uint32_t op);
Operation floatOperation(std::uint32_t op);
// By number in GLSL.std.450.
Operation integerFunction(std::uint32_t number);
Operation floatFunction(std::uint32_t number);

// Rounds to the nearest float of 16, 32 or 64 bits.
Cell floatBits(double value, std::uint32_t width);

}  // namespace cfgsmith::interpreter
