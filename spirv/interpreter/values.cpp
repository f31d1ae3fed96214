#include "spirv/interpreter/values.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <bit>

namespace cfgsmith::interpreter {
namespace {

std::uint64_t scalar(std::uint32_t op, std::uint64_t a, std::uint64_t b, std::uint64_t c,
                     std::uint32_t width, std::uint64_t undefined) {
  const auto sign = [&](std::uint64_t value) {
    return static_cast<std::int64_t>(value << (64 - width)) >> (64 - width);
  };
  const auto truth = [](bool value) -> std::uint64_t { return value ? 1 : 0; };
  switch (op) {
    case spv::OpCopyObject:
    case spv::OpBitcast:
    case spv::OpUConvert: return a;
    case spv::OpSConvert: return static_cast<std::uint64_t>(sign(a));
    case spv::OpConvertFToU:
      return static_cast<std::uint64_t>(std::bit_cast<float>(static_cast<std::uint32_t>(a)));
    case spv::OpSNegate: return 0 - a;
    case spv::OpNot: return ~a;
    case spv::OpIAdd: return a + b;
    case spv::OpISub: return a - b;
    case spv::OpIMul: return a * b;
    case spv::OpUDiv: return b == 0 ? undefined : a / b;
    case spv::OpUMod: return b == 0 ? undefined : a % b;
    case spv::OpShiftLeftLogical: return b >= width ? undefined : a << b;
    case spv::OpShiftRightLogical: return b >= width ? undefined : a >> b;
    case spv::OpBitwiseAnd:
    case spv::OpLogicalAnd: return a & b;
    case spv::OpBitwiseOr:
    case spv::OpLogicalOr: return a | b;
    case spv::OpBitwiseXor:
    case spv::OpLogicalNotEqual: return a ^ b;
    case spv::OpLogicalNot: return a ^ 1;
    case spv::OpLogicalEqual:
    case spv::OpIEqual: return truth(a == b);
    case spv::OpINotEqual: return truth(a != b);
    case spv::OpULessThan: return truth(a < b);
    case spv::OpULessThanEqual: return truth(a <= b);
    case spv::OpUGreaterThan: return truth(a > b);
    case spv::OpUGreaterThanEqual: return truth(a >= b);
    case spv::OpSLessThan: return truth(sign(a) < sign(b));
    case spv::OpSLessThanEqual: return truth(sign(a) <= sign(b));
    case spv::OpSGreaterThan: return truth(sign(a) > sign(b));
    case spv::OpSGreaterThanEqual: return truth(sign(a) >= sign(b));
    case spv::OpSelect: return a != 0 ? b : c;
    default: throw Unsupported{op};
  }
}

}  // namespace

bool Values::declareType(const Instruction& instruction) {
  const auto& [op, operands] = instruction;
  if (op < spv::OpTypeVoid || op > spv::OpTypeForwardPointer) return false;
  Type& type = types[operands[0]];
  switch (op) {
    case spv::OpTypeVoid:
    case spv::OpTypeFunction: break;
    case spv::OpTypeBool: type.width = 1; break;
    case spv::OpTypeInt:
    case spv::OpTypeFloat: type.width = operands[1]; break;
    case spv::OpTypeVector: type = {operands[2], types[operands[1]].width, operands[1]}; break;
    case spv::OpTypePointer: type = {2, 64, operands[2]}; break;
    case spv::OpTypeRuntimeArray:
    case spv::OpTypeStruct:
      if (operands.size() != 2) throw Unsupported{op};
      type = {types[operands[1]].scalars, types[operands[1]].width, operands[1]};
      break;
    default: throw Unsupported{op};
  }
  if (type.scalars > Value().size()) throw Unsupported{op};
  return true;
}

bool Values::rearrange(std::uint32_t op, std::span<const std::uint32_t> operands,
                       Value& result) const {
  switch (op) {
    case spv::OpUndef: result.fill(undefined); break;
    case spv::OpConstantNull:
    case spv::OpConstantFalse: break;
    case spv::OpConstantTrue: result[0] = 1; break;
    case spv::OpSpecConstant:
    case spv::OpConstant:
      result[0] = operands[0] | (operands.size() > 1 ? std::uint64_t{operands[1]} << 32 : 0);
      break;
    case spv::OpConstantComposite:
    case spv::OpSpecConstantComposite:
    case spv::OpCompositeConstruct: {
      auto* next = result.begin();
      for (const std::uint32_t part : operands)
        next = std::copy_n(values[part].begin(), scalarsOf(part), next);
      break;
    }
    case spv::OpCompositeExtract: result[0] = values[operands[0]][operands.back()]; break;
    case spv::OpCompositeInsert:
      result = values[operands[1]];
      result[operands.back()] = values[operands[0]][0];
      break;
    case spv::OpExtInst:
      if (operands[1] != GLSLstd450UMin) throw Unsupported{op};
      std::ranges::transform(values[operands[2]], values[operands[3]], result.begin(),
                             std::ranges::min);
      break;
    default: return false;
  }
  return true;
}

void Values::compute(std::uint32_t op, std::span<const std::uint32_t> operands) {
  const Type& type = types[operands[0]];
  Value& stored = values[operands[1]];
  operands = operands.subspan(2);
  if (op == spv::OpSpecConstantOp) {
    op = operands[0];
    operands = operands.subspan(1);
  }
  Value result{};
  if (!rearrange(op, operands, result)) {
    if (operands.empty() || (op == spv::OpBitcast && scalarsOf(operands[0]) != type.scalars))
      throw Unsupported{op};
    for (std::uint32_t lane = 0; lane < type.scalars; ++lane) {
      const auto input = [&](std::size_t index) -> std::uint64_t {
        if (index >= operands.size() || operands[index] >= values.size()) return 0;
        return values[operands[index]][scalarsOf(operands[index]) == 1 ? 0 : lane];
      };
      result[lane] =
          scalar(op, input(0), input(1), input(2), types[typeOf[operands[0]]].width, undefined);
    }
  }
  for (std::uint64_t& lane : result) lane &= ~std::uint64_t{0} >> (64 - type.width);
  stored = result;
}

}  // namespace cfgsmith::interpreter
