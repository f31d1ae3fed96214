#include "harness/reduce/edits/weight.hpp"

#include <absl/container/flat_hash_set.h>

#include "spirv/opcodes.hpp"

namespace cfgsmith::edits {
namespace {

bool isOdd(const Statement& statement) {
  const std::uint32_t op = statement.op;
  if (isMerge(op)) return statement.operands.back().word != 0;
  if (op == spv::OpFunction && statement[0] != 0) return true;
  return statement.isKept || op == spv::OpUndef ||
         (op >= spv::OpSpecConstantTrue && op <= spv::OpSpecConstantOp);
}

}  // namespace

Weight weightOf(const EditableModule& module) {
  Weight weight;
  absl::flat_hash_set<Id> computed;
  module.forEach([&](const Statement& statement) {
    if (statement.type != 0 && !statement.isConstant()) computed.insert(statement.id);
  });
  weight.computations = computed.size();
  module.forEach([&](const Statement& statement) {
    ++weight.instructions;
    weight.operands += statement.operands.size();
    weight.oddities += isOdd(statement) ? 1 : 0;
    for (const Operand& operand : statement.operands) {
      if (operand.kind != Operand::Kind::Id || !computed.contains(operand.word)) continue;
      ++(statement.op == spv::OpAccessChain ? weight.computedIndexes : weight.computedOperands);
    }
  });
  for (const EditableFunction& function : module.functions)
    weight.instructions += function.blocks.size() + 1;
  return weight;
}

}  // namespace cfgsmith::edits
