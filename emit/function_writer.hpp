#pragma once

#include "emit/module_writer.hpp"
#include "emit/program/phis.hpp"

namespace cfgsmith {

std::string nameOfFunction(std::uint32_t index);
// Of a variable in memory.
spv::StorageClass storageOf(Home home);

// One function of a test as SPIR-V: its blocks, phis and branches. Operations write themselves.
class FunctionWriter {
 public:
  static void write(ModuleWriter& shared, std::uint32_t index);

  // A value that has been written, or a constant.
  Id operator[](ValueId value);
  Id typeOf(ValueType type) { return shared.typeOf(type); }
  // The value that a variable in phis has at this point.
  Id& current(VariableId variable) { return endsWith(block_, phis_.placeOf(variable)); }

  Id compute(spv::Op op, ValueType type, std::initializer_list<std::uint32_t> operands) {
    return module.compute(op, typeOf(type), operands);
  }
  // An instruction of the operation's type, with its inputs after any other operands.
  Id onInputs(spv::Op op, const Operation& operation, Operands operands = {});
  // An instruction with no result. Returns 0.
  Id perform(spv::Op op, std::initializer_list<std::uint32_t> operands);
  Id minimum(Id left, Id right);
  // The word of the input buffer at an offset, plus any index.
  Id loadInput(ValueId place, std::uint32_t offset);

  ModuleWriter& shared;
  SpirvBuilder& module;
  const Program& program;
  std::uint32_t index;
  Operands parameters;

 private:
  FunctionWriter(ModuleWriter& writer, std::uint32_t function);
  Id& endsWith(BlockId block, std::size_t place) {
    return current_[block * phis_.variables.size() + place];
  }
  void begin();
  void writeBlock();
  void writeOperations(std::span<const ValueId> values);
  void writePhis();
  void writeTerminator();

  const Function& function_;
  PhiPlacement phis_;
  Id firstLabel_;
  BlockId block_ = 0;
  std::vector<Id> current_;
  std::vector<std::pair<std::size_t, const Id*>> unknownOperands_;
};

}  // namespace cfgsmith
