// Narrow floats are computed as doubles, which are wide enough that rounding twice does no harm.
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <spirv/unified1/spirv.hpp>

#include "spirv/interpreter/scalars.hpp"

namespace cfgsmith::interpreter {
namespace {

constexpr Cell kHalfSign = 0x8000;
constexpr Cell kHalfInfinity = 0x7c00;
constexpr int kHalfFractionBits = 10;
constexpr int kLeastHalfExponent = -14;

double halfValue(Cell bits) {
  const Cell magnitude = bits & ~kHalfSign;
  const Cell binade = std::max<Cell>(magnitude >> kHalfFractionBits, 1) - 1;
  double value = std::ldexp(static_cast<double>(magnitude - (binade << kHalfFractionBits)),
                            static_cast<int>(binade) + kLeastHalfExponent - kHalfFractionBits);
  if (magnitude >= kHalfInfinity) value = magnitude == kHalfInfinity ? INFINITY : NAN;
  return (bits & kHalfSign) != 0 ? -value : value;
}

Cell halfBits(double value) {
  const Cell sign = std::signbit(value) ? kHalfSign : 0;
  if (!std::isfinite(value)) return std::isnan(value) ? lowBits(15) : sign | kHalfInfinity;
  const int exponent = std::max(std::ilogb(value), kLeastHalfExponent);
  const double units = std::nearbyint(std::ldexp(std::abs(value), kHalfFractionBits - exponent));
  const Cell binade = exponent - kLeastHalfExponent;
  return sign | std::min((binade << kHalfFractionBits) + static_cast<Cell>(units), kHalfInfinity);
}

double floatValue(Cell bits, std::uint32_t width) {
  if (width == 32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  return width == 16 ? halfValue(bits) : std::bit_cast<double>(bits);
}

// Applies a function of one, two or three doubles.
template <class Function>
Cell onFloats(const Scalars& x) {
  const auto result = [&](auto... bits) -> Cell {
    const auto value = Function()(floatValue(bits, x.width)...);
    if constexpr (std::is_same_v<decltype(value), const bool>) {
      return value;
    } else {
      return floatBits(value, x.resultWidth);
    }
  };
  if constexpr (std::is_invocable_v<Function, double>) {
    return result(x.a);
  } else if constexpr (std::is_invocable_v<Function, double, double>) {
    return result(x.a, x.b);
  } else {
    return result(x.a, x.b, x.c);
  }
}

template <class Function>
Operation lifted(Function /*function*/) {
  return onFloats<Function>;
}

template <bool IsSigned>
Cell truncated(const Scalars& x) {
  const double whole = std::trunc(floatValue(x.a, x.width));
  const double limit = std::ldexp(1.0, static_cast<int>(x.resultWidth) - (IsSigned ? 1 : 0));
  if (std::isnan(whole) || whole >= limit || whole < (IsSigned ? -limit : 0)) return x.undefined;
  return IsSigned ? static_cast<Cell>(static_cast<std::int64_t>(whole)) : static_cast<Cell>(whole);
}

// A double cannot hold every 64-bit integer, so it must not come between one and a float.
template <class Integer>
Cell nearestFloat(Integer value, std::uint32_t width) {
  return floatBits(width == 32 ? static_cast<float>(value) : static_cast<double>(value), width);
}

Cell floatClamp(const Scalars& x) {
  const double least = floatValue(x.b, x.width);
  const double most = floatValue(x.c, x.width);
  if (least > most) return x.undefined;
  return floatBits(std::fmin(std::fmax(floatValue(x.a, x.width), least), most), x.width);
}

}  // namespace

Cell floatBits(double value, std::uint32_t width) {
  if (width == 32) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  return width == 16 ? halfBits(value) : std::bit_cast<Cell>(value);
}

Operation floatOperation(std::uint32_t op) {
  using In = const Scalars&;
  switch (op) {
    case spv::OpConvertFToU: return truncated<false>;
    case spv::OpConvertFToS: return truncated<true>;
    case spv::OpConvertUToF: return [](In x) { return nearestFloat(x.a, x.resultWidth); };
    case spv::OpConvertSToF:
      return [](In x) { return nearestFloat(signExtended(x.a, x.width), x.resultWidth); };
    case spv::OpFConvert: return lifted([](double a) { return a; });
    case spv::OpQuantizeToF16: return lifted([](double a) { return halfValue(halfBits(a)); });
    case spv::OpFNegate: return lifted(std::negate<>());
    case spv::OpFAdd: return lifted(std::plus<>());
    case spv::OpFSub: return lifted(std::minus<>());
    case spv::OpFMul:
    case spv::OpVectorTimesScalar: return lifted(std::multiplies<>());
    case spv::OpFDiv: return lifted(std::divides<>());
    case spv::OpFRem: return lifted([](double a, double b) { return std::fmod(a, b); });
    case spv::OpFMod: return lifted([](double a, double b) { return a - b * std::floor(a / b); });
    case spv::OpIsNan: return lifted([](double a) { return std::isnan(a); });
    case spv::OpIsInf: return lifted([](double a) { return std::isinf(a); });
    case spv::OpFOrdEqual: return lifted(std::equal_to<>());
    case spv::OpFOrdNotEqual: return lifted([](double a, double b) { return a < b || a > b; });
    case spv::OpFOrdLessThan: return lifted(std::less<>());
    case spv::OpFOrdLessThanEqual: return lifted(std::less_equal<>());
    case spv::OpFOrdGreaterThan: return lifted(std::greater<>());
    case spv::OpFOrdGreaterThanEqual: return lifted(std::greater_equal<>());
    case spv::OpFUnordEqual: return lifted([](double a, double b) { return !(a < b || a > b); });
    case spv::OpFUnordNotEqual: return lifted(std::not_equal_to<>());
    case spv::OpFUnordLessThan: return lifted([](double a, double b) { return !(a >= b); });
    case spv::OpFUnordLessThanEqual: return lifted([](double a, double b) { return !(a > b); });
    case spv::OpFUnordGreaterThan: return lifted([](double a, double b) { return !(a <= b); });
    case spv::OpFUnordGreaterThanEqual: return lifted([](double a, double b) { return !(a < b); });
    default: return nullptr;
  }
}

Operation floatFunction(std::uint32_t number) {
  switch (number) {
    case GLSLstd450Round:
    case GLSLstd450RoundEven: return lifted([](double a) { return std::nearbyint(a); });
    case GLSLstd450Trunc: return lifted([](double a) { return std::trunc(a); });
    case GLSLstd450Floor: return lifted([](double a) { return std::floor(a); });
    case GLSLstd450Ceil: return lifted([](double a) { return std::ceil(a); });
    case GLSLstd450Fract: return lifted([](double a) { return a - std::floor(a); });
    case GLSLstd450FAbs: return lifted([](double a) { return std::abs(a); });
    case GLSLstd450FSign:
      return lifted([](double a) { return a == 0 ? a : std::copysign(1.0, a); });
    case GLSLstd450FMin:
    case GLSLstd450NMin: return lifted([](double a, double b) { return std::fmin(a, b); });
    case GLSLstd450FMax:
    case GLSLstd450NMax: return lifted([](double a, double b) { return std::fmax(a, b); });
    case GLSLstd450FClamp:
    case GLSLstd450NClamp: return floatClamp;
    case GLSLstd450Step: return lifted([](double edge, double a) { return a < edge ? 0.0 : 1.0; });
    case GLSLstd450Fma:
      return lifted([](double a, double b, double c) { return std::fma(a, b, c); });
    case GLSLstd450FMix:
      return lifted([](double a, double b, double share) { return a * (1 - share) + b * share; });
    default: return nullptr;
  }
}

}  // namespace cfgsmith::interpreter
