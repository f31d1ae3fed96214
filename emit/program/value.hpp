// The types that a test computes with, and their values.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string>

namespace cfgsmith {

// A Short is a signed 16-bit integer, and a Long an unsigned 64-bit one.
enum class Scalar : std::uint8_t { Uint, Int, Bool, Float, Short, Long };

// A struct is always {uint, int, uvec2}, and a pointer is to a word of the trace buffer.
enum class Form : std::uint8_t { Scalar, Vector, Array, Struct, Pointer };

// A composite is taken as a flat list of lanes. None has 64-bit lanes.
struct ValueType {
  Scalar scalar = Scalar::Uint;
  Form form = Form::Scalar;
  std::uint8_t lanes = 1;

  [[nodiscard]] constexpr ValueType lane(std::uint32_t index) const {
    return {form == Form::Struct && index == 1 ? Scalar::Int : scalar};
  }
  [[nodiscard]] constexpr bool isComposite() const { return lanes > 1; }
  bool operator==(const ValueType&) const = default;
};

inline constexpr ValueType kUint{Scalar::Uint};
inline constexpr ValueType kInt{Scalar::Int};
inline constexpr ValueType kBool{Scalar::Bool};
inline constexpr ValueType kFloat{Scalar::Float};
inline constexpr ValueType kShort{Scalar::Short};
inline constexpr ValueType kLong{Scalar::Long};
inline constexpr ValueType kPair{Scalar::Uint, Form::Vector, 2};
inline constexpr ValueType kTriple{Scalar::Uint, Form::Vector, 3};
inline constexpr ValueType kStruct{Scalar::Uint, Form::Struct, 4};
inline constexpr ValueType kPointer{Scalar::Uint, Form::Pointer};

constexpr unsigned widthOf(Scalar scalar) {
  return scalar == Scalar::Long ? 64 : scalar == Scalar::Short ? 16 : 32;
}
constexpr bool isWord(ValueType type) { return type == kUint || type == kInt; }
constexpr bool isSigned(Scalar scalar) { return scalar == Scalar::Int || scalar == Scalar::Short; }
constexpr std::uint64_t truncated(std::uint64_t bits, Scalar scalar) {
  return bits & ~std::uint64_t{0} >> (64 - widthOf(scalar));
}
constexpr std::int64_t signExtended(std::uint64_t bits, Scalar scalar) {
  const unsigned spare = 64 - widthOf(scalar);
  return static_cast<std::int64_t>(bits << spare) >> spare;
}
constexpr std::uint64_t bitsOf(float number) { return std::bit_cast<std::uint32_t>(number); }
constexpr float floatFrom(std::uint64_t bits) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

struct Datum {
  std::array<std::uint32_t, 8> words;

  [[nodiscard]] std::uint32_t word() const { return words[0]; }
  [[nodiscard]] std::uint64_t lane(Scalar scalar, std::uint32_t index = 0) const {
    return scalar == Scalar::Long ? words[0] | std::uint64_t{words[1]} << 32 : words[index];
  }
  // Copies no more than the type needs, as reading past a word that was only just written stalls
  // the processor.
  void assign(const Datum& other, ValueType type) {
    if (type.isComposite() || type.scalar == Scalar::Long) {
      words = other.words;
    } else {
      words[0] = other.word();
    }
  }
  void setLane(Scalar scalar, std::uint32_t index, std::uint64_t bits) {
    words[index] = static_cast<std::uint32_t>(truncated(bits, scalar));
    if (scalar == Scalar::Long) words[1] = static_cast<std::uint32_t>(bits >> 32);
  }
};

std::string textOf(const Datum& datum, ValueType type);

}  // namespace cfgsmith
