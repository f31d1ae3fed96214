// In SPIR-V the opcode says whether an integer is signed, and the types need not agree with it.
// Source languages go by the types, so a translator must add casts.
#include "emit/program/operations/operations.hpp"

namespace cfgsmith::operations {
namespace {

ValueId withOtherSign(Composer& composer, ValueId value) {
  const Operation& operation = composer.program.operations[value];
  const ValueType other = operation.type == kUint ? kInt : kUint;
  return isLiteral(operation) ? constant(composer, other, operation.literal)
                              : converted(composer, value, other);
}

}  // namespace

ValueId computeWithAnySigns(Composer& composer, std::uint32_t opcode, ValueType type,
                            Arguments inputs) {
  const bool mayMix =
      isWord(composer.typeOf(inputs[0])) && opcode != spv::OpUDiv && opcode != spv::OpUMod;
  auto random = mayMix ? composer.triesAside(Feature::MixedSigns, 2) : std::nullopt;
  if (!random) return compute(composer, opcode, type, inputs);
  for (ValueId& input : inputs) {
    if (input != kNoValue && random->oneIn(2)) input = withOtherSign(composer, input);
  }
  if (type == kBool) return compute(composer, opcode, type, inputs);
  const bool keepsType = opcode == spv::OpBitReverse || opcode == spv::OpBitFieldSExtract ||
                         opcode == spv::OpBitFieldUExtract;
  const ValueType result = keepsType ? composer.typeOf(inputs[0]) : random->oneIn(2) ? kInt : kUint;
  return converted(composer, compute(composer, opcode, result, inputs), type);
}

}  // namespace cfgsmith::operations
