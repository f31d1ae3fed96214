#include "spirv/module_rules.hpp"

#include <fmt/core.h>

#include <bit>
#include <spirv/unified1/spirv.hpp>

#include "model/traversal.hpp"
#include "spirv/opcodes.hpp"
#include "spirv/written_module.hpp"

namespace cfgsmith {
namespace {

Adjacency distinctPredecessors(const Graph& graph) {
  Adjacency predecessors = reversed(branchEdges(graph));
  for (auto& from : predecessors) from.erase(std::unique(from.begin(), from.end()), from.end());
  return predecessors;
}

class FunctionJudge {
 public:
  FunctionJudge(const WrittenModule& module, const WrittenFunction& written,
                FunctionGraph& function)
      : module_(module),
        written_(written),
        function_(function),
        graph_(function.graph),
        predecessors_(distinctPredecessors(graph_)) {}

  void judge(bool reconvergesMaximally) {
    for (BlockId id = 0; id < written_.blocks.size(); ++id) judgeInstructions(id);
    if (function_.shapeless() != nullptr) return;
    dominatorsComeFirst();
    nestingIsWithinTheLimit();
    if (reconvergesMaximally) allowsMaximalReconvergence();
  }

 private:
  template <class... Args>
  void report(std::string_view rule, std::vector<BlockId> blocks,
              fmt::format_string<Args...> format, Args&&... args) {
    function_.report({rule, Violation::Gravity::Broken, std::move(blocks),
                      fmt::format(format, std::forward<Args>(args)...)});
  }
  [[nodiscard]] const std::string& name(BlockId id) const { return function_.blockNames[id]; }

  void judgeInstructions(BlockId id) {
    bool phiMayCome = id != graph_.entry;
    bool variableMayCome = id == graph_.entry;
    for (const Instruction& instruction : written_.blocks[id].code) {
      const auto& [op, operands] = instruction;
      if (op == spv::OpPhi && !phiMayCome) {
        report("PhisComeFirst", {id}, "block {} has an OpPhi{}", name(id),
               id == graph_.entry ? ", but is the entry" : " after another kind of instruction");
      }
      phiMayCome &= op == spv::OpPhi || module_.mayPrecedePhi(instruction);
      if (op == spv::OpPhi && function_.shapeless() == nullptr) phiNamesPredecessors(id, operands);
      if (isVariable(op) && !variableMayCome) {
        report("VariablesAreInTheEntryBlock", {id}, "block {} has an {}{}", name(id),
               opcodeName(op),
               id == graph_.entry ? " after another kind of instruction" : ", but is not first");
      }
      variableMayCome &= isVariable(op) || module_.isDebugInformation(instruction);
      if (op == spv::OpSwitch) switchLiteralsDiffer(id, instruction);
      if (op == spv::OpBranchConditional) weightsAreAPair(id, operands.subspan(3));
      if (op == spv::OpLoopMerge) loopControlsAgree(id, operands[2], operands.subspan(3));
      if (op == spv::OpFunctionCall) callsAPlainFunction(id, operands[2]);
    }
  }

  void phiNamesPredecessors(BlockId id, std::span<const std::uint32_t> operands) {
    constexpr std::string_view kRule = "PhisNameEachPredecessorOnce";
    // One report is enough, and many phis in a block of many predecessors would take long.
    if (std::ranges::count(function_.violations, kRule, &Violation::rule) > 0) return;
    absl::flat_hash_set<std::uint32_t> waiting;
    for (const BlockId from : predecessors_[id]) waiting.insert(function_.labels[from]);
    const auto fail = [&](std::string_view fault, std::uint32_t label) {
      report(kRule, {id}, "the OpPhi {} in block {} {} {}", module_.nameOf(operands[1]), name(id),
             fault, module_.nameOf(label));
    };
    if (operands.size() % 2 != 0) return fail("has no block for the value", operands.back());
    for (std::size_t parent = 3; parent < operands.size(); parent += 2) {
      if (waiting.erase(operands[parent]) == 0)
        return fail("has a value too many, for", operands[parent]);
    }
    for (const BlockId from : predecessors_[id]) {
      if (waiting.contains(function_.labels[from]))
        return fail("has no value for its predecessor", function_.labels[from]);
    }
  }

  void switchLiteralsDiffer(BlockId id, const Instruction& instruction) {
    absl::flat_hash_set<std::uint64_t> seen;
    for (const auto& [literal, label] : module_.casesOf(instruction)) {
      if (seen.insert(literal).second) continue;
      return report("SwitchLiteralsDiffer", {id}, "switch {} lists {} twice", name(id),
                    module_.literalText(instruction, literal));
    }
  }

  void weightsAreAPair(BlockId id, std::span<const std::uint32_t> weights) {
    const std::uint64_t sum = weights.size() == 2 ? std::uint64_t{weights[0]} + weights[1] : 0;
    if (!weights.empty() && (sum == 0 || sum >> 32 != 0)) {
      report("BranchWeightsAreAPair", {id},
             "block {} needs no branch weights, or two with a sum from 1 to 4294967295", name(id));
    }
  }

  void loopControlsAgree(BlockId id, std::uint32_t mask, std::span<const std::uint32_t> counts) {
    constexpr auto kUnrolling = std::uint32_t{spv::LoopControlUnrollMask} |
                                spv::LoopControlPeelCountMask | spv::LoopControlPartialCountMask;
    constexpr auto kCountedEarlier = std::uint32_t{spv::LoopControlDependencyLengthMask} |
                                     spv::LoopControlMinIterationsMask |
                                     spv::LoopControlMaxIterationsMask;
    if ((mask & spv::LoopControlDontUnrollMask) != 0 && (mask & kUnrolling) != 0)
      report("LoopControlsAgree", {id}, "loop {} both asks for and forbids unrolling", name(id));
    const auto multiple = static_cast<std::size_t>(std::popcount(mask & kCountedEarlier));
    if ((mask & spv::LoopControlIterationMultipleMask) != 0 &&
        (multiple >= counts.size() || counts[multiple] == 0))
      report("LoopControlsAgree", {id}, "loop {} needs an IterationMultiple above 0", name(id));
  }

  void callsAPlainFunction(BlockId id, std::uint32_t callee) {
    const bool isEntryPoint = module_.entryPoints.contains(callee);
    if (isEntryPoint || !module_.functionIds.contains(callee)) {
      report("CalleesArePlainFunctions", {id}, "block {} calls {}, which is {}", name(id),
             module_.nameOf(callee), isEntryPoint ? "an entry point" : "not a function");
    }
  }

  // This dominance is by branches alone.
  void dominatorsComeFirst() {
    const DominatorTree tree(branchEdges(graph_), graph_.entry);
    for (BlockId id = 0; id < graph_.size(); ++id) {
      const BlockId dominator = tree.parent[id];
      if (dominator == kNoBlock || dominator < id) continue;
      return report("DominatorsComeFirst", {dominator, id},
                    "block {} is laid out before block {}, which dominates it", name(id),
                    name(dominator));
    }
  }

  // The specification counts, in layout order, the headers whose merge block is still to come.
  void nestingIsWithinTheLimit() {
    constexpr std::size_t kDeepest = 1023;
    absl::flat_hash_set<BlockId> awaited;
    for (BlockId id = 0; id < graph_.size(); ++id) {
      awaited.erase(id);
      if (graph_[id].isHeader() && graph_[id].merge > id) awaited.insert(graph_[id].merge);
      if (awaited.size() > kDeepest) {
        return report("NestingIsWithinTheLimit", {id}, "header {} is nested more than {} deep",
                      name(id), kDeepest);
      }
    }
  }

  void allowsMaximalReconvergence() {
    for (BlockId id = 0; id < graph_.size(); ++id) {
      for (const Instruction& instruction : written_.blocks[id].code) {
        if (!repacksInvocations(instruction.op)) continue;
        report("NothingRepacksInvocations", {id}, "block {} has {}, under maximal reconvergence",
               name(id), opcodeName(instruction.op));
      }
    }
    if (const std::vector<BlockId> join = forbiddenJoin(graph_); !join.empty()) {
      report("JoinsAreDeclared", {join[1], join[2], join[0]},
             "blocks {} and {} join at block {}, which under maximal reconvergence must be a loop "
             "header, merge block, continue target or switch target",
             name(join[1]), name(join[2]), name(join[0]));
    }
    for (BlockId id = 0; id < graph_.size(); ++id) {
      const auto& succ = graph_[id].succ;
      if (graph_[id].kind == Kind::Switch || succ.size() != 2 || succ[0] != succ[1]) continue;
      return report("ConditionalLabelsDiffer", {id, succ[0]},
                    "block {} branches to block {} on both sides, under maximal reconvergence",
                    name(id), name(succ[0]));
    }
  }

  const WrittenModule& module_;
  const WrittenFunction& written_;
  FunctionGraph& function_;
  const Graph& graph_;
  Adjacency predecessors_;
};

// Returns each function's callees.
Adjacency linkCalls(const WrittenModule& module, std::vector<FunctionGraph>& functions) {
  absl::flat_hash_map<std::uint32_t, std::uint32_t> indices;
  for (std::uint32_t index = 0; index < functions.size(); ++index)
    indices.emplace(module.functions[index].id, index);
  Adjacency callees(functions.size());
  for (std::size_t index = 0; index < functions.size(); ++index) {
    const std::vector<WrittenBlock>& blocks = module.functions[index].blocks;
    for (BlockId id = 0; id < blocks.size(); ++id) {
      for (const auto& [op, operands] : blocks[id].code) {
        if (op != spv::OpFunctionCall || !indices.contains(operands[2])) continue;
        functions[index].calls.emplace_back(id, indices[operands[2]]);
        callees[index].push_back(indices[operands[2]]);
      }
    }
  }
  return callees;
}

}  // namespace

void applyModuleRules(const WrittenModule& module, std::vector<FunctionGraph>& functions) {
  BlockList maximal;
  for (std::uint32_t index = 0; index < functions.size(); ++index) {
    if (module.maximallyReconverging.contains(module.functions[index].id)) maximal.push_back(index);
  }
  const std::vector<BlockId> callDepth = distancesFrom(linkCalls(module, functions), maximal);
  for (std::size_t index = 0; index < functions.size(); ++index) {
    FunctionJudge(module, module.functions[index], functions[index])
        .judge(callDepth[index] != kNoBlock);
  }
}

std::vector<BlockId> forbiddenJoin(const Graph& graph) {
  std::vector<bool> declared(graph.size());
  for (BlockId id = 0; id < graph.size(); ++id) {
    const Block& block = graph[id];
    if (block.isHeader()) declared[block.merge] = true;
    if (block.kind == Kind::Loop) declared[id] = declared[block.continueTarget] = true;
    if (block.kind != Kind::Switch) continue;
    for (const BlockId target : block.succ) declared[target] = true;
  }
  const Adjacency predecessors = distinctPredecessors(graph);
  for (BlockId id = 0; id < graph.size(); ++id) {
    if (!declared[id] && predecessors[id].size() > 1)
      return {id, predecessors[id][0], predecessors[id][1]};
  }
  return {};
}

}  // namespace cfgsmith
