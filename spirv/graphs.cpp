#include "spirv/graphs.hpp"

#include <spirv/unified1/spirv.hpp>

#include "spirv/module_rules.hpp"
#include "spirv/opcodes.hpp"
#include "spirv/written_module.hpp"
#include "support/error.hpp"

namespace cfgsmith {
namespace {

std::string_view secondToLastRule(std::uint32_t merge) {
  return merge == spv::OpLoopMerge ? "OpLoopMergeSecondToLast" : "OpSelectionMergeSecondToLast";
}

std::string_view describedOpcode(std::uint32_t op) {
  return opcodeName(op).empty() ? "an unknown instruction" : opcodeName(op);
}

// Makes a function's graph, and reports whatever in its blocks no graph can hold.
class GraphReader {
 public:
  GraphReader(const WrittenModule& module, const WrittenFunction& written)
      : module_(module), written_(written) {}

  FunctionGraph read() {
    function_.name = module_.functionName(written_.id);
    function_.isEntryPoint = module_.entryPoints.contains(written_.id);
    for (const WrittenBlock& block : written_.blocks) addBlock(block.label);
    if (written_.blocks.empty()) addBlock(written_.id);
    for (const Instruction& stray : written_.strays) {
      function_.report({isMerge(stray.op) ? secondToLastRule(stray.op) : "InstructionsAreInBlocks",
                        Shapeless,
                        {},
                        fmt::format("{} stands outside any block", describedOpcode(stray.op))});
    }
    if (written_.blocks.empty() && written_.strays.empty())
      function_.report(
          {"FunctionsHaveBlocks", Shapeless, {}, "the function has no block, and is not imported"});
    for (here_ = 0; here_ < written_.blocks.size(); ++here_) readBlock(written_.blocks[here_].code);
    requireWellFormed(function_.graph);
    return std::move(function_);
  }

 private:
  using enum Violation::Gravity;

  void addBlock(std::uint32_t label) {
    here_ = function_.graph.size();
    function_.graph.blocks.emplace_back();
    function_.labels.push_back(label);
    function_.blockNames.push_back(module_.nameOf(label));
    if (!numbers_.emplace(label, here_).second) {
      report("LabelsAreUnique", Shapeless, "is defined twice");
    } else if (module_.isDefinedTwice(label)) {
      report("LabelsAreUnique", Malformed, "has an id that the module defines twice");
    }
  }

  void report(std::string_view rule, Violation::Gravity gravity, std::string_view predicate) {
    function_.report({rule,
                      gravity,
                      {here_},
                      fmt::format("block {} {}", function_.blockNames[here_], predicate)});
  }

  std::optional<BlockId> blockNamed(std::uint32_t label) {
    if (const auto found = numbers_.find(label); found != numbers_.end()) return found->second;
    report("LabelsAreInTheFunction", Shapeless,
           fmt::format("names {}, which is not a block of its function", module_.nameOf(label)));
    return std::nullopt;
  }

  void readBlock(std::span<const Instruction> code) {
    const auto end = std::ranges::find_if(code, isTerminator, &Instruction::op);
    const auto merge = std::ranges::find_if(code, isMerge, &Instruction::op);
    if (merge != code.end()) declare(*merge);
    if (end == code.end()) return reportNoTerminator(code);
    if (!isBranch(end->op) && end->op != spv::OpReturn && end->op != spv::OpReturnValue)
      function_.endings[here_].exit = opcodeName(end->op);
    for (const Instruction& late : std::span(end + 1, code.end())) {
      if (module_.isDebugInformation(late)) continue;
      report(isMerge(late.op) ? secondToLastRule(late.op) : "BlocksEndInOneTerminator", Shapeless,
             fmt::format("has {} after its {}", describedOpcode(late.op), opcodeName(end->op)));
    }
    readSuccessors(*end);
    if (merge < end) {
      judgeMerge({merge, end + 1});
    } else if (end->op == spv::OpSwitch) {
      // With three targets the graph shows the fault too, and the rule keeps the graph's name.
      const bool shows = block().succ.size() > 2;
      report(shows ? "OutDegree" : "SwitchHasSelectionMerge", shows ? Broken : Shapeless,
             "ends in an OpSwitch that does not follow an OpSelectionMerge");
    }
  }

  void reportNoTerminator(std::span<const Instruction> code) {
    const auto last = std::find_if(code.rbegin(), code.rend(), [&](const Instruction& instruction) {
      return !module_.isDebugInformation(instruction);
    });
    function_.endings[here_].exit = "?";
    if (last == code.rend() || !opcodeName(last->op).empty())
      return report("BlocksEndInOneTerminator", Shapeless, "has no terminator");
    // So does every terminator that an extension has added so far.
    report("TerminatorsAreKnown", Unclear,
           "ends in an unknown instruction, which is taken to leave the function");
  }

  void declare(const Instruction& merge) {
    const bool isLoop = merge.op == spv::OpLoopMerge;
    const auto mergeBlock = blockNamed(merge.operands[0]);
    const auto continueTarget = isLoop ? blockNamed(merge.operands[1]) : kNoBlock;
    if (mergeBlock && continueTarget)
      block() = {isLoop ? Kind::Loop : Kind::Selection, {}, *mergeBlock, *continueTarget};
  }

  void readSuccessors(const Instruction& terminator) {
    const auto& [op, operands] = terminator;
    Words labels;
    std::vector<std::string> cases;
    if (op == spv::OpBranch) labels = {operands[0]};
    if (op == spv::OpBranchConditional) labels = {operands[1], operands[2]};
    if (op == spv::OpSwitch) {
      labels = {operands[1]};
      cases = {"default"};
      for (const auto& [literal, label] : module_.casesOf(terminator)) {
        labels.push_back(label);
        cases.push_back("case " + module_.literalText(terminator, literal));
      }
    }
    if (labels.size() > kMaxSuccessors) {
      report("SwitchIsWithinTheLimit", Shapeless,
             fmt::format("has {} cases; the limit is {}", labels.size() - 1, kMaxSuccessors - 1));
      labels.resize(kMaxSuccessors);
    }
    for (std::size_t slot = 0; slot < labels.size(); ++slot) {
      const auto target = blockNamed(labels[slot]);
      if (!target) continue;
      block().succ.push_back(*target);
      if (!cases.empty()) function_.endings[here_].cases.push_back(std::move(cases[slot]));
    }
  }

  // The code runs from the block's first merge instruction to its terminator.
  void judgeMerge(std::span<const Instruction> code) {
    const std::uint32_t merge = code.front().op;
    const std::uint32_t next = code[1].op;
    const bool switches = code.back().op == spv::OpSwitch;
    // A skeleton parts the two to write a selection with too many successors.
    const bool isWideSelection = next == spv::OpNop && block().succ.size() > 2;
    // Where the graph shows the fault, the model judges it for itself.
    const bool shows =
        next == spv::OpSwitch ? block().succ.size() > 2 : isWideSelection || code.size() == 2;
    const Violation::Gravity gravity = shows ? Broken : Malformed;
    if (std::ranges::count_if(code, isMerge, &Instruction::op) > 1) {
      report(secondToLastRule(merge), Shapeless, "has more than one merge instruction");
    } else if (code.size() > 2) {
      report(secondToLastRule(merge), gravity,
             fmt::format("has {} between its {} and its {}", describedOpcode(next),
                         opcodeName(merge), opcodeName(code.back().op)));
    } else if (next != spv::OpBranchConditional &&
               next != (merge == spv::OpLoopMerge ? spv::OpBranch : spv::OpSwitch)) {
      report(secondToLastRule(merge), gravity,
             fmt::format("has {} before {}", opcodeName(merge), opcodeName(next)));
    }
    if (switches && block().kind == Kind::Selection && !isWideSelection)
      block().kind = Kind::Switch;
  }

  Block& block() { return function_.graph[here_]; }

  const WrittenModule& module_;
  const WrittenFunction& written_;
  FunctionGraph function_;
  absl::flat_hash_map<std::uint32_t, BlockId> numbers_;
  BlockId here_ = 0;
};

}  // namespace

const Violation* FunctionGraph::shapeless() const {
  const auto found =
      std::ranges::find(violations, Violation::Gravity::Shapeless, &Violation::gravity);
  return found == violations.end() ? nullptr : &*found;
}

void FunctionGraph::report(Violation violation) {
  const auto earlier = std::ranges::find(violations, violation.rule, &Violation::rule);
  if (earlier == violations.end()) {
    violations.push_back(std::move(violation));
  } else if (earlier->gravity < violation.gravity) {
    *earlier = std::move(violation);
  }
}

std::vector<FunctionGraph> graphsOf(const Listing& listing) {
  const WrittenModule module(listing);
  std::vector<FunctionGraph> functions;
  functions.reserve(module.functions.size());
  for (const WrittenFunction& written : module.functions)
    functions.push_back(GraphReader(module, written).read());
  applyModuleRules(module, functions);
  return functions;
}

}  // namespace cfgsmith
