#include "emit/module_writer.hpp"

#include "emit/function_writer.hpp"
#include "spirv/opcodes.hpp"

namespace cfgsmith {
namespace {

// StorageBuffer is core from 1.3, and from 1.4 an entry point lists every global that it uses.
constexpr SpirvVersion kFirstWithStorageBuffer{3};
constexpr SpirvVersion kFirstListingAllGlobals{4};

}  // namespace

ModuleWriter::ModuleWriter(const Program& source)
    : program(source),
      module(source.version),
      firstFunction(module.fresh(static_cast<std::uint32_t>(source.functions.size()))),
      glsl(import("GLSL.std.450")),
      ids(source.operations.size()),
      bufferStorage_(source.version >= kFirstWithStorageBuffer ? spv::StorageClassStorageBuffer
                                                               : spv::StorageClassUniform) {
  module.add(SpirvBuilder::Preamble, spv::OpMemoryModel,
             {spv::AddressingModelLogical, spv::MemoryModelGLSL450});
  const Id array = module.type(spv::OpTypeRuntimeArray, {module.uintType()});
  const Id block = module.type(spv::OpTypeStruct, {array});
  elementPointer_ = module.pointerTo(bufferStorage_, module.uintType());
  module.decorate(array, spv::DecorationArrayStride, 4);
  module.add(SpirvBuilder::Decorations, spv::OpMemberDecorate,
             {block, 0, spv::DecorationOffset, 0});
  module.decorate(block, bufferStorage_ == spv::StorageClassUniform ? spv::DecorationBufferBlock
                                                                    : spv::DecorationBlock);
  decisions_ = resource(bufferStorage_, block, "decisions", 0);
  trace_ = resource(bufferStorage_, block, "trace", 1);
}

Words ModuleWriter::write(const Program& program) {
  ModuleWriter writer(program);
  for (std::uint32_t index = 0; index < program.functions.size(); ++index)
    FunctionWriter::write(writer, index);
  writer.declareEntryPoint();
  return writer.module.finish();
}

Id ModuleWriter::typeOf(ValueType type) {
  if (type == kUint) return module.uintType();
  switch (type.form) {
    case Form::Pointer: return elementPointer_;
    case Form::Struct:
      return module.type(spv::OpTypeStruct, {typeOf(kUint), typeOf(kInt), typeOf(kPair)});
    case Form::Vector: return module.type(spv::OpTypeVector, {typeOf(type.lane(0)), type.lanes});
    case Form::Array:
      return module.type(spv::OpTypeArray, {typeOf(type.lane(0)), module.number(type.lanes)});
    case Form::Scalar: break;
  }
  if (type == kBool) return module.boolType();
  if (type == kFloat) return module.type(spv::OpTypeFloat, {32});
  if (type != kInt) enable(type == kShort ? spv::CapabilityInt16 : spv::CapabilityInt64);
  return module.type(spv::OpTypeInt, {widthOf(type.scalar), isSigned(type.scalar) ? 1U : 0U});
}

void ModuleWriter::enable(spv::Capability capability) {
  if (made_.try_emplace(std::to_string(capability)).second)
    module.add(SpirvBuilder::Capabilities, spv::OpCapability, {capability});
}

void ModuleWriter::extend(const std::string& extension) {
  if (made_.try_emplace(extension).second)
    module.add(SpirvBuilder::Extensions, spv::OpExtension, {}, extension);
}

Id ModuleWriter::import(std::string_view instructionSet) {
  const Id id = module.fresh();
  module.add(SpirvBuilder::Imports, spv::OpExtInstImport, {id}, instructionSet);
  return id;
}

Id ModuleWriter::variable(spv::StorageClass storage, Id type, std::string_view name,
                          Id initialiser) {
  const Id id = module.variable(storage, type, name, initialiser);
  if (storage == spv::StorageClassInput || storage == spv::StorageClassOutput ||
      (storage != spv::StorageClassFunction && program.version >= kFirstListingAllGlobals))
    interface_.push_back(id);
  return id;
}

Id ModuleWriter::resource(spv::StorageClass storage, Id type, std::string_view name,
                          std::uint32_t binding) {
  const Id id = variable(storage, type, name);
  module.decorate(id, spv::DecorationDescriptorSet, 0);
  module.decorate(id, spv::DecorationBinding, binding);
  return id;
}

Id ModuleWriter::element(Id buffer, Id index) {
  return module.compute(spv::OpAccessChain, elementPointer_, {buffer, module.number(0), index});
}

void ModuleWriter::declareEntryPoint() {
  constexpr std::array kModels{spv::ExecutionModelGLCompute, spv::ExecutionModelVertex,
                               spv::ExecutionModelFragment};
  const Features& features = program.features;
  const ShaderStage stage = features.stage();
  module.add(SpirvBuilder::Preamble, spv::OpEntryPoint,
             {kModels[static_cast<std::size_t>(stage)], firstFunction}, "main", interface_);
  const auto addMode = [&](Operands mode) {
    mode.insert(mode.begin(), firstFunction);
    module.add(SpirvBuilder::Modes, spv::OpExecutionMode, mode);
  };
  if (stage == ShaderStage::Fragment) addMode({spv::ExecutionModeOriginUpperLeft});
  if (stage == ShaderStage::Compute)
    addMode({spv::ExecutionModeLocalSize, program.workgroupSize, 1, 1});
  if (features.has(Feature::PointerPhis)) enable(spv::CapabilityVariablePointersStorageBuffer);
  if (features.has(Feature::Terminate) && program.version < kNewestSpirv)
    extend("SPV_KHR_terminate_invocation");
  if (!features.has(Feature::Ballots)) return;
  extend("SPV_KHR_maximal_reconvergence");
  addMode({kMaximallyReconverges});
}

}  // namespace cfgsmith
