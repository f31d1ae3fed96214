#include "emit/skeleton.hpp"

#include "emit/program/layout.hpp"
#include "spirv/builder.hpp"

namespace cfgsmith {

Words skeleton(const Graph& graph, SpirvVersion version) {
  using enum SpirvBuilder::Section;
  SpirvBuilder module(version);
  const Id firstLabel = module.fresh(graph.size());
  const Id voidType = module.type(spv::OpTypeVoid);
  const Id main =
      module.compute(spv::OpFunction, voidType,
                     {spv::FunctionControlMaskNone, module.type(spv::OpTypeFunction, {voidType})});
  module.add(Preamble, spv::OpMemoryModel, {spv::AddressingModelLogical, spv::MemoryModelGLSL450});
  module.add(Preamble, spv::OpEntryPoint, {spv::ExecutionModelGLCompute, main}, "main");
  module.add(Modes, spv::OpExecutionMode, {main, spv::ExecutionModeLocalSize, 1, 1, 1});
  for (const BlockId id : sourceLayout(graph)) {
    const Block& block = graph[id];
    module.add(Code, spv::OpLabel, {firstLabel + id});
    BranchDetails details;
    if (endsInSwitch(block)) {
      details.condition = module.number(0);
    } else if (block.succ.size() == 2) {
      details.condition = module.constant(spv::OpConstantTrue, module.boolType());
    }
    addBranch(module, block, firstLabel, details);
    if (block.succ.empty()) module.add(Code, spv::OpReturn);
  }
  module.add(Code, spv::OpFunctionEnd);
  return module.finish();
}

}  // namespace cfgsmith
