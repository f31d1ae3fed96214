#include "emit/module_writer.hpp"

#include "emit/function_writer.hpp"
#include "spirv/opcodes.hpp"

namespace cfgsmith {
namespace {

// StorageBuffer is core from 1.3, and from 1.4 an entry point lists every global that it uses.
constexpr SpirvVersion kFirstWithStorageBuffer{3};
constexpr SpirvVersion kFirstListingAllGlobals{4};

}  // namespace

ModuleWriter::ModuleWriter(const Program& first)
    : module(first.version),
      program(&first),
      firstFunction(module.fresh(static_cast<std::uint32_t>(first.functions.size()))),
      glsl(import("GLSL.std.450")),
      bufferStorage_(first.version >= kFirstWithStorageBuffer ? spv::StorageClassStorageBuffer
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

Words ModuleWriter::write(std::span<const Program> programs) {
  ModuleWriter writer(programs[0]);
  if (programs[0].isHashed()) {
    writer.declareEntryPoint(writer.writePack(programs));
  } else {
    writer.writeFunctions();
    writer.declareEntryPoint(writer.firstFunction);
  }
  return writer.module.finish();
}

void ModuleWriter::writeFunctions() {
  ids.assign(program->operations.size(), 0);
  for (std::uint32_t index = 0; index < program->functions.size(); ++index)
    FunctionWriter::write(*this, index);
}

// Returns the entry point, which stores each program's hash in its part of the trace.
Id ModuleWriter::writePack(std::span<const Program> programs) {
  std::vector<std::pair<Id, std::uint32_t>> calls;
  for (const Program& member : programs) {
    program = &member;
    if (!calls.empty())
      firstFunction = module.fresh(static_cast<std::uint32_t>(member.functions.size()));
    writeFunctions();
    calls.emplace_back(firstFunction, part.trace);
    part.input += member.inputWords();
    part.trace += member.traceWords();
    part.specialization += static_cast<std::uint32_t>(member.specialization.size());
  }
  const Id nothing = module.type(spv::OpTypeVoid);
  const Id main =
      module.compute(spv::OpFunction, nothing, {0, module.type(spv::OpTypeFunction, {nothing})});
  module.name(main, "main");
  module.add(SpirvBuilder::Code, spv::OpLabel, {module.fresh()});
  const Id invocation = globalInvocation();
  for (const auto& [function, row] : calls) {
    const Id hash = module.compute(spv::OpFunctionCall, module.uintType(), {function});
    const Id word =
        row == 0 ? invocation
                 : module.compute(spv::OpIAdd, module.uintType(), {invocation, module.number(row)});
    module.add(SpirvBuilder::Code, spv::OpStore, {traceElement(word), hash});
  }
  module.add(SpirvBuilder::Code, spv::OpReturn);
  module.add(SpirvBuilder::Code, spv::OpFunctionEnd);
  return main;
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
      (storage != spv::StorageClassFunction && program->version >= kFirstListingAllGlobals))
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

Id ModuleWriter::builtIn(spv::StorageClass storage, spv::BuiltIn which, ValueType type,
                         const char* name) {
  return once(name, [&] {
    const Id id = variable(storage, typeOf(type), name);
    module.decorate(id, spv::DecorationBuiltIn, which);
    return id;
  });
}

Id ModuleWriter::globalInvocation() {
  const Id source = builtIn(spv::StorageClassInput, spv::BuiltInGlobalInvocationId, kTriple,
                            "gl_GlobalInvocationID");
  const Id all = module.compute(spv::OpLoad, typeOf(kTriple), {source});
  return module.compute(spv::OpCompositeExtract, module.uintType(), {all, 0});
}

Id ModuleWriter::element(Id buffer, Id index) {
  return module.compute(spv::OpAccessChain, elementPointer_, {buffer, module.number(0), index});
}

void ModuleWriter::declareEntryPoint(Id main) {
  constexpr std::array kModels{spv::ExecutionModelGLCompute, spv::ExecutionModelVertex,
                               spv::ExecutionModelFragment};
  const Features& features = program->features;
  const ShaderStage stage = features.stage();
  module.add(SpirvBuilder::Preamble, spv::OpEntryPoint,
             {kModels[static_cast<std::size_t>(stage)], main}, "main", interface_);
  const auto addMode = [&](Operands mode) {
    mode.insert(mode.begin(), main);
    module.add(SpirvBuilder::Modes, spv::OpExecutionMode, mode);
  };
  if (stage == ShaderStage::Fragment) addMode({spv::ExecutionModeOriginUpperLeft});
  if (stage == ShaderStage::Compute)
    addMode({spv::ExecutionModeLocalSize, program->workgroupSize, 1, 1});
  if (features.has(Feature::PointerPhis)) enable(spv::CapabilityVariablePointersStorageBuffer);
  if (features.has(Feature::Terminate) && program->version < kNewestSpirv)
    extend("SPV_KHR_terminate_invocation");
  if (!features.has(Feature::Ballots)) return;
  extend("SPV_KHR_maximal_reconvergence");
  addMode({kMaximallyReconverges});
}

}  // namespace cfgsmith
