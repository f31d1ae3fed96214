#pragma once

#include "emit/program/program.hpp"
#include "spirv/builder.hpp"

namespace cfgsmith {

// What the functions of a test's module share.
class ModuleWriter {
 public:
  static Words write(const Program& program);

  const Program& program;
  SpirvBuilder module;
  Id uintType;
  Id firstFunction;

  // These add to the current function.
  Id arithmetic(spv::Op op, Id left, Id right) {
    return module.compute(op, uintType, {left, right});
  }
  Id minimum(Id left, Id right);
  Id loadInput(Id index) {
    return module.compute(spv::OpLoad, uintType, {element(decisions_, index)});
  }
  Id traceElement(Id index) { return element(trace_, index); }
  Id invocationIndex();
  Id exchange(Id localIndex, std::uint32_t code);
  Id specConstant(const BlockPlan& plan);

 private:
  explicit ModuleWriter(const Program& source);
  Id declareBuffer(std::uint32_t binding, std::string_view name);
  Id element(Id buffer, Id index);
  void declareEntryPoint();
  void extend(std::string_view extension) {
    module.add(SpirvBuilder::Extensions, spv::OpExtension, {}, extension);
  }
  void enable(spv::Capability capability) {
    module.add(SpirvBuilder::Capabilities, spv::OpCapability, {capability});
  }

  spv::StorageClass bufferStorage_;
  Id glsl_;
  Id blockType_ = 0;
  Id elementPointer_ = 0;
  Id decisions_ = 0;
  Id trace_ = 0;
  Id shared_ = 0;
  Operands interface_;
};

void writeFunction(ModuleWriter& writer, std::uint32_t index);

}  // namespace cfgsmith
