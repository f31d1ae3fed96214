#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <spirv/unified1/spirv.hpp>

#include "spirv/interpreter/scalars.hpp"

namespace cfgsmith::interpreter {
namespace {

std::int64_t signedA(const Scalars& x) { return signExtended(x.a, x.width); }
std::int64_t signedB(const Scalars& x) { return signExtended(x.b, x.width); }

template <class Function>
Cell onUnsigned(const Scalars& x) {
  return Function()(x.a, x.b);
}

template <class Function>
Cell onSigned(const Scalars& x) {
  return Function()(signedA(x), signedB(x));
}

// Optimisers may hoist a division past its guard, so a bad one only gives an undefined value.
template <class Function>
Cell signedDivision(const Scalars& x) {
  const bool overflows = x.a == Cell{1} << (x.width - 1) && signedB(x) == -1;
  return x.b == 0 || overflows ? x.undefined : onSigned<Function>(x);
}

struct RemainderWithDivisorsSign {
  std::int64_t operator()(std::int64_t a, std::int64_t b) const {
    const std::int64_t remainder = a % b;
    return remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder;
  }
};

bool fieldFits(Cell offset, Cell count, Cell width) {
  return offset <= width && count <= width - offset;
}

Cell insertField(const Scalars& x) {
  if (!fieldFits(x.c, x.d, x.width)) return x.undefined;
  if (x.d == 0) return x.a;
  const Cell field = lowBits(x.d) << x.c;
  return (x.a & ~field) | (x.b << x.c & field);
}

template <bool IsSigned>
Cell extractField(const Scalars& x) {
  if (!fieldFits(x.b, x.c, x.width)) return x.undefined;
  if (x.c == 0) return 0;
  const Cell field = x.a >> x.b & lowBits(x.c);
  return IsSigned ? signExtended(field, x.c) : field;
}

Cell reverseBits(const Scalars& x) {
  Cell reversed = 0;
  for (std::uint32_t bit = 0; bit < x.width; ++bit) reversed = reversed << 1 | (x.a >> bit & 1);
  return reversed;
}

Cell signedClamp(const Scalars& x) {
  const std::int64_t most = signExtended(x.c, x.width);
  return signedB(x) > most ? x.undefined : std::min(std::max(signedA(x), signedB(x)), most);
}

Cell highestBit(Cell value) { return static_cast<Cell>(std::bit_width(value)) - 1; }

}  // namespace

Operation integerOperation(std::uint32_t op) {
  using In = const Scalars&;
  switch (op) {
    case spv::OpUConvert: return [](In x) { return x.a; };
    case spv::OpSConvert: return [](In x) -> Cell { return signedA(x); };
    case spv::OpSelect: return [](In x) { return x.a != 0 ? x.b : x.c; };
    case spv::OpSNegate: return [](In x) { return 0 - x.a; };
    case spv::OpIAdd: return onUnsigned<std::plus<>>;
    case spv::OpISub: return onUnsigned<std::minus<>>;
    case spv::OpIMul: return onUnsigned<std::multiplies<>>;
    case spv::OpUDiv: return [](In x) { return x.b == 0 ? x.undefined : x.a / x.b; };
    case spv::OpUMod: return [](In x) { return x.b == 0 ? x.undefined : x.a % x.b; };
    case spv::OpSDiv: return signedDivision<std::divides<>>;
    case spv::OpSRem: return signedDivision<std::modulus<>>;
    case spv::OpSMod: return signedDivision<RemainderWithDivisorsSign>;
    case spv::OpShiftLeftLogical:
      return [](In x) { return x.b >= x.width ? x.undefined : x.a << x.b; };
    case spv::OpShiftRightLogical:
      return [](In x) { return x.b >= x.width ? x.undefined : x.a >> x.b; };
    case spv::OpShiftRightArithmetic:
      return [](In x) -> Cell { return x.b >= x.width ? x.undefined : signedA(x) >> x.b; };
    case spv::OpNot:
    case spv::OpLogicalNot: return [](In x) { return ~x.a; };
    case spv::OpBitwiseAnd:
    case spv::OpLogicalAnd: return onUnsigned<std::bit_and<>>;
    case spv::OpBitwiseOr:
    case spv::OpLogicalOr: return onUnsigned<std::bit_or<>>;
    case spv::OpBitwiseXor: return onUnsigned<std::bit_xor<>>;
    case spv::OpBitFieldInsert: return insertField;
    case spv::OpBitFieldSExtract: return extractField<true>;
    case spv::OpBitFieldUExtract: return extractField<false>;
    case spv::OpBitReverse: return reverseBits;
    case spv::OpBitCount: return [](In x) -> Cell { return std::popcount(x.a); };
    case spv::OpIEqual:
    case spv::OpLogicalEqual:
    case spv::OpPtrEqual: return onUnsigned<std::equal_to<>>;
    case spv::OpINotEqual:
    case spv::OpLogicalNotEqual:
    case spv::OpPtrNotEqual: return onUnsigned<std::not_equal_to<>>;
    case spv::OpULessThan: return onUnsigned<std::less<>>;
    case spv::OpULessThanEqual: return onUnsigned<std::less_equal<>>;
    case spv::OpUGreaterThan: return onUnsigned<std::greater<>>;
    case spv::OpUGreaterThanEqual: return onUnsigned<std::greater_equal<>>;
    case spv::OpSLessThan: return onSigned<std::less<>>;
    case spv::OpSLessThanEqual: return onSigned<std::less_equal<>>;
    case spv::OpSGreaterThan: return onSigned<std::greater<>>;
    case spv::OpSGreaterThanEqual: return onSigned<std::greater_equal<>>;
    default: return nullptr;
  }
}

Operation integerFunction(std::uint32_t number) {
  using In = const Scalars&;
  switch (number) {
    case GLSLstd450SAbs: return [](In x) { return signedA(x) < 0 ? 0 - x.a : x.a; };
    case GLSLstd450SSign: return [](In x) { return signedA(x) < 0 ? ~Cell{0} : Cell{x.a != 0}; };
    case GLSLstd450UMin: return [](In x) { return std::min(x.a, x.b); };
    case GLSLstd450UMax: return [](In x) { return std::max(x.a, x.b); };
    case GLSLstd450SMin: return [](In x) { return signedB(x) < signedA(x) ? x.b : x.a; };
    case GLSLstd450SMax: return [](In x) { return signedB(x) > signedA(x) ? x.b : x.a; };
    case GLSLstd450UClamp:
      return [](In x) { return x.b > x.c ? x.undefined : std::clamp(x.a, x.b, x.c); };
    case GLSLstd450SClamp: return signedClamp;
    case GLSLstd450FindILsb: return [](In x) { return highestBit(x.a & (0 - x.a)); };
    case GLSLstd450FindUMsb: return [](In x) { return highestBit(x.a); };
    case GLSLstd450FindSMsb:
      return [](In x) { return highestBit(signedA(x) < 0 ? ~signedA(x) : signedA(x)); };
    default: return nullptr;
  }
}

}  // namespace cfgsmith::interpreter
