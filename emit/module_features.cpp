#include "emit/module_features.hpp"

#include <absl/container/flat_hash_set.h>

#include <spirv/unified1/spirv.hpp>

#include "spirv/id_names.hpp"
#include "spirv/opcodes.hpp"

namespace cfgsmith {
namespace {

std::optional<Feature> featureOfCapability(std::uint32_t capability) {
  if (capability >= spv::CapabilityGroupNonUniform &&
      capability <= spv::CapabilityGroupNonUniformQuad)
    return Feature::SubgroupOperations;
  switch (capability) {
    case spv::CapabilityInt16: return Feature::Int16;
    case spv::CapabilityInt64: return Feature::Int64;
    case spv::CapabilityVariablePointers:
    case spv::CapabilityVariablePointersStorageBuffer: return Feature::PointerPhis;
    case spv::CapabilityDemoteToHelperInvocation: return Feature::Demote;
    default: return std::nullopt;
  }
}

std::optional<Feature> featureOfExtension(std::string_view name) {
  if (name == "SPV_KHR_terminate_invocation") return Feature::Terminate;
  if (name == "SPV_EXT_demote_to_helper_invocation") return Feature::Demote;
  if (name == "SPV_KHR_non_semantic_info") return Feature::DebugInfo;
  return std::nullopt;
}

// What an instruction shows without a look at any other.
std::optional<Feature> featureOfInstruction(const Instruction& instruction) {
  const auto& [op, operands] = instruction;
  const auto given = [](bool holds, Feature feature) {
    return holds ? std::optional(feature) : std::nullopt;
  };
  if (op >= spv::OpDPdx && op <= spv::OpFwidthCoarse) return Feature::Derivatives;
  switch (op) {
    case spv::OpCapability: return featureOfCapability(operands[0]);
    case spv::OpExtension: return featureOfExtension(stringAt(operands));
    case spv::OpExtInstImport:
      return given(stringAt(operands.subspan(1)).starts_with("NonSemantic."), Feature::DebugInfo);
    case spv::OpEntryPoint:
      if (operands[0] == spv::ExecutionModelVertex) return Feature::Vertex;
      return given(operands[0] == spv::ExecutionModelFragment, Feature::Fragment);
    case spv::OpExecutionMode: return given(operands[1] == kMaximallyReconverges, Feature::Ballots);
    case spv::OpDecorate:
      return given(
          operands[1] == spv::DecorationBuiltIn && operands[2] == spv::BuiltInHelperInvocation,
          Feature::HelperInvocations);
    case spv::OpVariable:
      return given(operands[2] == spv::StorageClassUniformConstant, Feature::Images);
    case spv::OpIsHelperInvocationEXT: return Feature::HelperInvocations;
    case spv::OpKill: return Feature::Kill;
    case spv::OpTerminateInvocation: return Feature::Terminate;
    case spv::OpFunctionCall: return Feature::Calls;
    default: return std::nullopt;
  }
}

}  // namespace

Features featuresOf(const Words& module) {
  Features features;
  absl::flat_hash_set<std::uint32_t> atFirstLocation;
  absl::flat_hash_set<std::uint32_t> wide;  // 64-bit integer types, and their values.
  for (const Instruction& instruction : instructionsOf(module)) {
    if (const auto feature = featureOfInstruction(instruction)) features.set(*feature);
    const auto& [op, operands] = instruction;
    if (op == spv::OpDecorate && operands[1] == spv::DecorationLocation && operands[2] == 0)
      atFirstLocation.insert(operands[0]);
    if (op == spv::OpVariable && operands[2] == spv::StorageClassOutput &&
        atFirstLocation.contains(operands[1]))
      features.set(Feature::StageOutputs);
    if (op == spv::OpTypeInt && operands[1] == 64) wide.insert(operands[0]);
    if (resultFormOf(op).hasType && wide.contains(operands[0])) wide.insert(operands[1]);
    if (op == spv::OpSwitch && wide.contains(operands[0])) features.set(Feature::WideLiterals);
  }
  return features;
}

}  // namespace cfgsmith
