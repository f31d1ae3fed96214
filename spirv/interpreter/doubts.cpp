#include "spirv/interpreter/doubts.hpp"

#include <algorithm>
#include <cfenv>
#include <spirv/unified1/spirv.hpp>

namespace cfgsmith::interpreter {
namespace {

bool isNormalOrZero(Cell bits, std::uint32_t width) {
  const std::uint32_t fractionBits = width == 16 ? 10 : width == 32 ? 23 : 52;
  const Cell magnitude = bits & lowBits(width - 1);
  const Cell exponent = magnitude >> fractionBits;
  return magnitude == 0 || (exponent != 0 && exponent != lowBits(width - 1 - fractionBits));
}

// Vulkan leaves these undefined without maintenance8.
bool isRemainderOfNegative(const Step& step, std::uint32_t op, std::span<const Cell> cells) {
  return (op == spv::OpSMod || op == spv::OpSRem) &&
         signExtended(cells[step.operands[0]] | cells[step.operands[1]], step.width) < 0;
}

}  // namespace

Doubt doubtOfResult(const Step& step, const Origin& origin, std::span<const Cell> cells,
                    std::span<const Doubt> doubts) {
  const auto [a, b, c, d] = step.operands;
  if (step.operation == integerOperation(spv::OpSelect))
    return std::max(doubts[a], doubts[cells[a] != 0 ? b : c]);
  const Doubt inherited = std::max({doubts[a], doubts[b], doubts[c], doubts[d]});
  const std::uint32_t op = origin.op;
  if (inherited > Doubt::SignOfZero || op == spv::OpBitcast) return inherited;
  const auto with = [&](Cell undefined) {
    return step.operation(
               {cells[a], cells[b], cells[c], cells[d], undefined, step.width, step.resultWidth}) &
           lowBits(step.resultWidth);
  };
  std::feclearexcept(FE_ALL_EXCEPT);
  const Cell result = with(0);
  // The functions of one operand, such as Floor, are exact even where the processor says otherwise.
  const bool wasRounded =
      std::fetestexcept(FE_ALL_EXCEPT) != 0 && (op != spv::OpExtInst || b != kZeroSlot);
  if (result != with(~Cell{0}) || isRemainderOfNegative(step, op, cells)) return Doubt::Undefined;
  const auto isPlain = [&](Slot slot) { return isNormalOrZero(cells[slot], step.width); };
  if (origin.readsFloats && !std::ranges::all_of(step.operands, isPlain)) return Doubt::Rounding;
  // The steps of these only compare an index.
  if (op == spv::OpVectorExtractDynamic || op == spv::OpVectorInsertDynamic) return inherited;
  if (!origin.givesFloats) return origin.readsFloats ? Doubt::None : inherited;
  // A device need not divide exactly at all.
  if (wasRounded || op == spv::OpFDiv || op == spv::OpFRem || op == spv::OpFMod ||
      !isNormalOrZero(result, step.resultWidth))
    return Doubt::Rounding;
  const bool isZero = (result & lowBits(step.resultWidth - 1)) == 0;
  return isZero && (result != 0 || inherited != Doubt::None) ? Doubt::SignOfZero : Doubt::None;
}

}  // namespace cfgsmith::interpreter
