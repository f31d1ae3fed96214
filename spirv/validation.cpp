#include "spirv/validation.hpp"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <spirv-tools/libspirv.hpp>
#include <spirv/unified1/spirv.hpp>

#include "model/check.hpp"
#include "model/traversal.hpp"
#include "spirv/graphs.hpp"
#include "spirv/opcodes.hpp"

namespace cfgsmith {
namespace {

// Where values are defined and used, by the labels of blocks.
struct ValueFlow {
  std::uint32_t label = 0;
  absl::flat_hash_map<std::uint32_t, std::uint32_t> definitions;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> uses;

  void note(const spv_parsed_instruction_t& instruction) {
    if (instruction.opcode == spv::OpFunctionEnd) label = 0;
    if (instruction.opcode == spv::OpLabel) label = instruction.result_id;
    if (label == 0 || instruction.opcode == spv::OpLabel) return;
    if (instruction.result_id != 0) definitions[instruction.result_id] = label;
    if (instruction.opcode == spv::OpPhi) {
      // A phi uses each value at the end of the block that it comes from.
      for (std::size_t word = 3; word + 1 < instruction.num_words; word += 2)
        uses.emplace_back(instruction.words[word], instruction.words[word + 1]);
      return;
    }
    for (const auto& operand : std::span(instruction.operands, instruction.num_operands)) {
      if (operand.type == SPV_OPERAND_TYPE_ID || operand.type == SPV_OPERAND_TYPE_SCOPE_ID ||
          operand.type == SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID)
        uses.emplace_back(instruction.words[operand.offset], label);
    }
  }
};

// By label, for each block that branches reach. One dominates another if its range holds the
// other's.
using DominanceRanges = absl::flat_hash_map<std::uint32_t, std::pair<std::size_t, std::size_t>>;

void addDominanceRanges(const FunctionGraph& function, DominanceRanges& ranges) {
  const DominatorTree tree(branchEdges(function.graph), function.graph.entry);
  const BlockList preorder = reversePostorder(tree.children(), function.graph.entry);
  const std::size_t start = ranges.size();
  std::vector<std::size_t> sizes(function.graph.size(), 1);
  for (std::size_t place = preorder.size(); place-- > 0;) {
    const BlockId id = preorder[place];
    ranges[function.labels[id]] = {start + place, start + place + sizes[id]};
    if (place > 0) sizes[tree.parent[id]] += sizes[id];
  }
}

}  // namespace

bool mayBeValidatorBug(std::string_view error) {
  // Fixed by pull requests 5852 and 5800.
  return error.find("has invalid branch to block") != std::string_view::npos ||
         error.find("branches to the loop continue target") != std::string_view::npos;
}

std::optional<std::string> undominatedUse(const Words& module) {
  ValueFlow flow;
  const auto onInstruction = [](void* data, const spv_parsed_instruction_t* instruction) {
    static_cast<ValueFlow*>(data)->note(*instruction);
    return SPV_SUCCESS;
  };
  const spvtools::Context context(SPV_ENV_UNIVERSAL_1_6);
  if (spvBinaryParse(context.CContext(), &flow, module.data(), module.size(), nullptr,
                     onInstruction, nullptr) != SPV_SUCCESS)
    return "the module cannot be parsed";
  DominanceRanges ranges;
  for (const FunctionGraph& function : graphsOf(module)) addDominanceRanges(function, ranges);
  for (const auto& [value, label] : flow.uses) {
    const auto definition = flow.definitions.find(value);
    const auto use = ranges.find(label);
    if (definition == flow.definitions.end() || use == ranges.end()) continue;
    const auto home = ranges.find(definition->second);
    if (home == ranges.end() || use->second.first < home->second.first ||
        use->second.first >= home->second.second) {
      return fmt::format("ID {} defined in block {} does not dominate its use in block {}", value,
                         definition->second, label);
    }
  }
  return std::nullopt;
}

Words withoutBranches(const Words& module) {
  Words result(module.begin(), module.begin() + kHeaderWords);
  const auto add = [&](std::uint32_t op, std::span<const std::uint32_t> operands) {
    result.push_back(static_cast<std::uint32_t>(operands.size() + 1) << spv::WordCountShift | op);
    result.insert(result.end(), operands.begin(), operands.end());
  };
  for (const auto& [op, operands] : instructionsOf(module)) {
    if (isBranch(op)) {
      add(spv::OpUnreachable, {});
    } else if (op == spv::OpPhi) {
      add(spv::OpUndef, operands.first(std::min<std::size_t>(operands.size(), 2)));
    } else if (!isMerge(op)) {
      add(op, operands);
    }
  }
  return result;
}

std::optional<std::string> errorBeyondStructure(const Words& module) {
  if (auto error = undominatedUse(module)) return error;
  return validationError(withoutBranches(module));
}

std::optional<std::string> standingError(const Words& module, const std::string& error) {
  if (!mayBeValidatorBug(error)) return error;
  const PredicateSet valid = RuleSet::specification(versionOf(module)).valid();
  for (const FunctionGraph& function : graphsOf(module)) {
    if (!function.violations.empty()) return function.violations.front().sentence;
    if (!matches(function.graph, valid)) return error;
  }
  return errorBeyondStructure(withoutReconvergenceMode(module));
}

std::optional<std::string> malformation(const Words& module) {
  const auto error = validationError(withoutReconvergenceMode(module));
  return error ? standingError(module, *error) : std::nullopt;
}

}  // namespace cfgsmith
