#include "emit/module_writer.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include "spirv/opcodes.hpp"

namespace cfgsmith {
namespace {

using enum SpirvBuilder::Section;

// StorageBuffer is core from 1.3, and from 1.4 an entry point lists every global that it uses.
constexpr SpirvVersion kFirstWithStorageBuffer{3};
constexpr SpirvVersion kFirstListingAllGlobals{4};

}  // namespace

ModuleWriter::ModuleWriter(const Program& source)
    : program(source),
      module(source.version),
      uintType(module.uintType()),
      firstFunction(module.fresh(static_cast<std::uint32_t>(source.functions.size()))),
      bufferStorage_(source.version >= kFirstWithStorageBuffer ? spv::StorageClassStorageBuffer
                                                               : spv::StorageClassUniform),
      glsl_(module.fresh()) {
  module.add(Preamble, spv::OpExtInstImport, {glsl_}, "GLSL.std.450");
  module.add(Preamble, spv::OpMemoryModel, {spv::AddressingModelLogical, spv::MemoryModelGLSL450});
  const Id array = module.type(spv::OpTypeRuntimeArray, {uintType});
  blockType_ = module.type(spv::OpTypeStruct, {array});
  elementPointer_ = module.pointerTo(bufferStorage_, uintType);
  module.add(Decorations, spv::OpDecorate, {array, spv::DecorationArrayStride, 4});
  module.add(Decorations, spv::OpMemberDecorate, {blockType_, 0, spv::DecorationOffset, 0});
  module.add(Decorations, spv::OpDecorate,
             {blockType_, bufferStorage_ == spv::StorageClassUniform ? spv::DecorationBufferBlock
                                                                     : spv::DecorationBlock});
  decisions_ = declareBuffer(0, "decisions");
  trace_ = declareBuffer(1, "trace");
}

Words ModuleWriter::write(const Program& program) {
  ModuleWriter writer(program);
  for (std::uint32_t index = 0; index < program.functions.size(); ++index)
    writeFunction(writer, index);
  writer.declareEntryPoint();
  return writer.module.finish();
}

Id ModuleWriter::declareBuffer(std::uint32_t binding, std::string_view name) {
  const Id buffer = module.variable(bufferStorage_, blockType_, name);
  module.add(Decorations, spv::OpDecorate, {buffer, spv::DecorationDescriptorSet, 0});
  module.add(Decorations, spv::OpDecorate, {buffer, spv::DecorationBinding, binding});
  if (program.version >= kFirstListingAllGlobals) interface_.push_back(buffer);
  return buffer;
}

Id ModuleWriter::element(Id buffer, Id index) {
  return module.compute(spv::OpAccessChain, elementPointer_, {buffer, module.number(0), index});
}

Id ModuleWriter::minimum(Id left, Id right) {
  return module.compute(spv::OpExtInst, uintType, {glsl_, GLSLstd450UMin, left, right});
}

Id ModuleWriter::invocationIndex() {
  const bool fragment = program.features.has(Feature::Fragment);
  const Id scalar = fragment ? module.type(spv::OpTypeFloat, {32}) : uintType;
  const Id vector = module.type(spv::OpTypeVector, {scalar, fragment ? 4U : 3U});
  const Id input = module.variable(spv::StorageClassInput, vector,
                                   fragment ? "gl_FragCoord" : "gl_GlobalInvocationID");
  module.add(Decorations, spv::OpDecorate,
             {input, spv::DecorationBuiltIn,
              fragment ? spv::BuiltInFragCoord : spv::BuiltInGlobalInvocationId});
  interface_.push_back(input);
  const Id first = module.compute(spv::OpCompositeExtract, scalar,
                                  {module.compute(spv::OpLoad, vector, {input}), 0});
  if (!fragment) return first;
  // A helper invocation may lie past the last pixel.
  const Id column = module.compute(spv::OpConvertFToU, uintType, {first});
  return minimum(column, module.number(std::max(program.invocations(), 1U) - 1));
}

Id ModuleWriter::exchange(Id localIndex, std::uint32_t code) {
  const Id size = module.number(program.workgroupSize);
  if (shared_ == 0) {
    shared_ = module.variable(spv::StorageClassWorkgroup,
                              module.type(spv::OpTypeArray, {uintType, size}), "offered");
    if (program.version >= kFirstListingAllGlobals) interface_.push_back(shared_);
  }
  const auto slot = [&](Id index) {
    return module.compute(spv::OpAccessChain,
                          module.pointerTo(spv::StorageClassWorkgroup, uintType), {shared_, index});
  };
  const auto barrier = [&] {
    const Id workgroup = module.number(spv::ScopeWorkgroup);
    module.add(Code, spv::OpControlBarrier,
               {workgroup, workgroup,
                module.number(spv::MemorySemanticsAcquireReleaseMask |
                              spv::MemorySemanticsWorkgroupMemoryMask)});
  };
  module.add(Code, spv::OpStore,
             {slot(localIndex), arithmetic(spv::OpIAdd, localIndex, module.number(code))});
  barrier();
  const Id neighbour =
      arithmetic(spv::OpUMod, arithmetic(spv::OpIAdd, localIndex, module.number(1)), size);
  const Id received = module.compute(spv::OpLoad, uintType, {slot(neighbour)});
  barrier();
  return received;
}

// Its default picks another successor, so that ignoring the specialisation shows.
Id ModuleWriter::specConstant(const BlockPlan& plan) {
  const Id id = module.fresh();
  module.add(Globals, spv::OpSpecConstant,
             {uintType, id, plan.decisions[(plan.fixedSlot + 1) % plan.decisions.size()]});
  module.add(Decorations, spv::OpDecorate, {id, spv::DecorationSpecId, plan.inputIndex});
  return id;
}

void ModuleWriter::declareEntryPoint() {
  const Features& features = program.features;
  const bool fragment = features.has(Feature::Fragment);
  module.add(Preamble, spv::OpEntryPoint,
             {fragment ? spv::ExecutionModelFragment : spv::ExecutionModelGLCompute, firstFunction},
             "main", interface_);
  if (fragment) {
    module.add(Modes, spv::OpExecutionMode, {firstFunction, spv::ExecutionModeOriginUpperLeft});
  } else {
    module.add(Modes, spv::OpExecutionMode,
               {firstFunction, spv::ExecutionModeLocalSize, program.workgroupSize, 1, 1});
  }
  if (features.has(Feature::WideLiterals)) enable(spv::CapabilityInt64);
  if (features.has(Feature::Terminate) && program.version < kNewestSpirv)
    extend("SPV_KHR_terminate_invocation");
  if (features.has(Feature::Demote)) {
    enable(spv::CapabilityDemoteToHelperInvocation);
    if (program.version < kNewestSpirv) extend("SPV_EXT_demote_to_helper_invocation");
  }
  if (!features.has(Feature::Ballots)) return;
  enable(spv::CapabilityGroupNonUniformBallot);
  enable(spv::CapabilityGroupNonUniformArithmetic);
  extend("SPV_KHR_maximal_reconvergence");
  module.add(Modes, spv::OpExecutionMode, {firstFunction, kMaximallyReconverges});
}

}  // namespace cfgsmith
