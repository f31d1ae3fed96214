#include "spirv/graphs.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <spirv/unified1/spirv.hpp>

#include "support/error.hpp"

namespace cfgsmith {
namespace {

class GraphReader {
 public:
  std::vector<FunctionGraph> read(const Words& module) {
    for (const Instruction& instruction : instructionsOf(module)) {
      current_ = instruction;
      noteDeclaration();
      readControlFlow();
    }
    if (inFunction_) throw InputError("the module ends inside function {}", functions_.back().name);
    if (isKernel_ && !isShader_)
      throw InputError("an OpenCL kernel's control flow need not be structured");
    if (functions_.empty()) throw InputError("the module defines no function");
    return std::move(functions_);
  }

 private:
  [[nodiscard]] std::uint32_t operand(std::size_t index) const {
    if (index >= current_.operands.size())
      throw InputError("an instruction with opcode {} lacks operands", current_.op);
    return current_.operands[index];
  }

  void noteDeclaration() {
    if (current_.op == spv::OpCapability) {
      isKernel_ |= operand(0) == spv::CapabilityKernel;
      isShader_ |= operand(0) == spv::CapabilityShader;
    }
    if (current_.op == spv::OpName) {
      const std::uint32_t id = operand(0);
      const std::string_view bytes(reinterpret_cast<const char*>(current_.operands.data() + 1),
                                   4 * (current_.operands.size() - 1));
      names_[id] = bytes.substr(0, bytes.find('\0'));
    }
    // A switch's literals are as wide as its selector.
    if (current_.op == spv::OpTypeInt && operand(1) > 32) wideTypes_.insert(operand(0));
    bool hasResult = false;
    bool hasType = false;
    spv::HasResultAndType(static_cast<spv::Op>(current_.op), &hasResult, &hasType);
    if (hasType && wideTypes_.contains(operand(0))) wideValues_.insert(operand(1));
  }

  void readControlFlow() {
    switch (current_.op) {
      case spv::OpFunction: return beginFunction();
      case spv::OpFunctionEnd: return endFunction();
      case spv::OpLabel: return beginBlock();
      case spv::OpLoopMerge: return declare({Kind::Loop, {}, operand(0), operand(1)});
      case spv::OpSelectionMerge: return declare({Kind::Selection, {}, operand(0)});
      case spv::OpBranch: return endBlock({operand(0)});
      case spv::OpBranchConditional: return endBlock({operand(1), operand(2)});
      case spv::OpSwitch: return endSwitch();
      case spv::OpReturn:
      case spv::OpReturnValue:
      case spv::OpKill:
      case spv::OpUnreachable:
      case spv::OpTerminateInvocation:
      case spv::OpIgnoreIntersectionKHR:
      case spv::OpTerminateRayKHR:
      case spv::OpEmitMeshTasksEXT: return endBlock({});
      case spv::OpLine:
      case spv::OpNoLine: return;
      default: mergeIsAdjacent_ = false;
    }
  }

  template <class... Args>
  [[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) const {
    const FunctionGraph& function = functions_.back();
    throw InputError(
        "function {}{}: {}", function.name,
        function.labels.empty() ? "" : fmt::format(", block %{}", function.labels.back()),
        fmt::format(format, std::forward<Args>(args)...));
  }

  Block& block() {
    if (!inBlock_)
      throw InputError("a branch, merge or return (opcode {}) is outside any block", current_.op);
    return functions_.back().graph.blocks.back();
  }

  void beginFunction() {
    if (inFunction_) fail("it has no OpFunctionEnd");
    const auto name = names_.find(operand(1));
    functions_.push_back(
        {{}, name != names_.end() ? name->second : fmt::format("%{}", operand(1))});
    inFunction_ = true;
  }

  void beginBlock() {
    if (!inFunction_) throw InputError("block %{} is outside any function", operand(0));
    if (inBlock_) fail("it has no terminator");
    functions_.back().graph.blocks.emplace_back();
    functions_.back().labels.push_back(operand(0));
    inBlock_ = true;
  }

  void declare(const Block& header) {
    if (block().isHeader()) fail("it has two merge instructions");
    block() = header;
    mergeIsAdjacent_ = true;
  }

  void endBlock(decltype(Block::succ) successors) {
    Block& ended = block();
    ended.succ = std::move(successors);
    if (ended.isHeader() && !mergeIsAdjacent_ && ended.succ.size() <= 2)
      fail("its merge instruction is not second to last");
    inBlock_ = false;
  }

  void endSwitch() {
    decltype(Block::succ) targets{operand(1)};
    const std::size_t pairWords = wideValues_.contains(operand(0)) ? 3 : 2;
    for (std::size_t next = 2; next < current_.operands.size(); next += pairWords)
      targets.push_back(operand(next + pairWords - 1));
    if (block().kind == Kind::Selection && mergeIsAdjacent_) {
      block().kind = Kind::Switch;
    } else if (targets.size() <= 2) {
      fail("its OpSwitch does not follow an OpSelectionMerge");
    }
    endBlock(std::move(targets));
  }

  void endFunction() {
    if (!inFunction_) throw InputError("OpFunctionEnd is outside any function");
    if (inBlock_) fail("it has no terminator");
    inFunction_ = false;
    FunctionGraph& function = functions_.back();
    if (function.labels.empty()) return functions_.pop_back();
    absl::flat_hash_map<std::uint32_t, BlockId> numbers;
    for (const std::uint32_t label : function.labels) {
      if (!numbers.emplace(label, numbers.size()).second)
        throw InputError("function {}: block %{} is defined twice", function.name, label);
    }
    for (Block& each : function.graph.blocks) {
      each.forEachReference([&](BlockId& target) {
        const auto number = numbers.find(target);
        if (number == numbers.end())
          throw InputError("function {}: %{} is not one of its blocks", function.name, target);
        target = number->second;
      });
    }
    requireWellFormed(function.graph);
  }

  Instruction current_{};
  std::vector<FunctionGraph> functions_;
  absl::flat_hash_map<std::uint32_t, std::string> names_;
  absl::flat_hash_set<std::uint32_t> wideTypes_;
  absl::flat_hash_set<std::uint32_t> wideValues_;
  bool isKernel_ = false;
  bool isShader_ = false;
  bool inFunction_ = false;
  bool inBlock_ = false;
  bool mergeIsAdjacent_ = false;
};

}  // namespace

std::vector<FunctionGraph> graphsOf(const Words& module) { return GraphReader().read(module); }

}  // namespace cfgsmith
