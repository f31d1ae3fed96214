#include "spirv/opcodes.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <spirv/unified1/spirv.hpp>
#include <vector>

namespace cfgsmith {
namespace {

struct NamedOpcode {
  std::string_view name;
  std::uint32_t op;
};

constexpr NamedOpcode kOpcodes[] = {
#include "opcodes.inc"
    {"OpUntypedVariableKHR", kOpUntypedVariable}, {"OpAbortKHR", kOpAbort}};

}  // namespace

std::optional<std::uint32_t> opcodeNamed(std::string_view name) {
  static const auto kByName = [] {
    absl::flat_hash_map<std::string_view, std::uint32_t> table;
    for (const NamedOpcode& entry : kOpcodes) table.emplace(entry.name, entry.op);
    return table;
  }();
  const auto found = kByName.find(name);
  return found == kByName.end() ? std::nullopt : std::optional(found->second);
}

std::string_view opcodeName(std::uint32_t op) {
  static const auto kByNumber = [] {
    std::vector<std::string_view> table(std::ranges::max(kOpcodes, {}, &NamedOpcode::op).op + 1);
    for (const NamedOpcode& entry : kOpcodes) {
      if (table[entry.op].empty()) table[entry.op] = entry.name;
    }
    return table;
  }();
  return op < kByNumber.size() ? kByNumber[op] : "";
}

ResultForm resultFormOf(std::uint32_t op) {
  if (op == kOpUntypedVariable) return {true, true};
  ResultForm form;
  spv::HasResultAndType(static_cast<spv::Op>(op), &form.hasResult, &form.hasType);
  return form;
}

bool isVariable(std::uint32_t op) { return op == spv::OpVariable || op == kOpUntypedVariable; }

bool isAtomic(std::uint32_t op) { return opcodeName(op).starts_with("OpAtomic"); }

bool isMerge(std::uint32_t op) { return op == spv::OpLoopMerge || op == spv::OpSelectionMerge; }

bool isBranch(std::uint32_t op) {
  return op == spv::OpBranch || op == spv::OpBranchConditional || op == spv::OpSwitch;
}

bool isTerminator(std::uint32_t op) {
  switch (op) {
    case spv::OpReturn:
    case spv::OpReturnValue:
    case spv::OpKill:
    case spv::OpUnreachable:
    case spv::OpTerminateInvocation:
    case spv::OpIgnoreIntersectionKHR:
    case spv::OpTerminateRayKHR:
    case spv::OpEmitMeshTasksEXT:
    case kOpAbort: return true;
    default: return isBranch(op);
  }
}

bool repacksInvocations(std::uint32_t op) {
  return op == spv::OpTraceRayKHR || op == spv::OpTraceRayMotionNV ||
         op == spv::OpExecuteCallableKHR || op == spv::OpReportIntersectionKHR ||
         op == spv::OpReorderThreadWithHintNV || op == spv::OpReorderThreadWithHitObjectNV;
}

}  // namespace cfgsmith
