// One function of a test as SPIR-V. Each block does what interpreter.hpp says it does.
#include <fmt/format.h>

#include "emit/module_writer.hpp"
#include "emit/program/evaluator.hpp"

namespace cfgsmith {
namespace {

using enum SpirvBuilder::Section;

// A 64-bit selector is the decision shifted across the middle of the word pair.
constexpr std::uint32_t kWideShift = 31;

class FunctionWriter {
 public:
  FunctionWriter(ModuleWriter& writer, std::uint32_t index)
      : writer_(writer),
        module_(writer.module),
        program_(writer.program),
        index_(index),
        function_(program_.functions[index]),
        graph_(function_.graph),
        uint_(writer.uintType),
        registerCount_(program_.registerCount()),
        firstLabel_(module_.fresh(graph_.size())),
        predecessors_(reversed(branchEdges(graph_))),
        blocks_(graph_.size()) {
    for (auto& from : predecessors_) from.erase(std::unique(from.begin(), from.end()), from.end());
    for (const BlockId id : reversePostorder(branchEdges(graph_), graph_.entry))
      blocks_[id].live = true;
    BlockId rank = 0;
    for (const BlockId id : structuralOrder(graph_)) blocks_[id].rank = ++rank;
    for (const BlockPlan& plan : function_.plans) {
      if (plan.decider == Decider::Counted) blocks_[plan.countedLoop].counts = true;
    }
  }

  void write() {
    begin();
    for (const BlockId id : function_.layout) writeBlock(id);
    module_.add(Code, spv::OpFunctionEnd);
    for (const auto& [word, value] : unknownOperands_) module_.code()[word] = *value;
  }

 private:
  struct Written {
    bool live = false;  // Branches reach it.
    BlockId rank = 0;   // In structural order, from 1; 0 if unreachable.
    bool counts = false;
    Registers out{};
    Id x = 0;  // Before any call.
    Id iteration = 0;
    Id nextIteration = 0;
  };

  Id add(Id left, Id right) { return writer_.arithmetic(spv::OpIAdd, left, right); }
  Id pairType() { return module_.type(spv::OpTypeVector, {uint_, 2}); }

  // A callee takes a position, x and the row's last position, and returns the first two.
  void begin() {
    const Id id = writer_.firstFunction + index_;
    const Id result = index_ == 0 ? module_.type(spv::OpTypeVoid) : pairType();
    const Id type = index_ == 0 ? module_.type(spv::OpTypeFunction, {result})
                                : module_.type(spv::OpTypeFunction, {result, uint_, uint_, uint_});
    module_.name(id, index_ == 0 ? "main" : fmt::format("f{}", index_));
    module_.add(Code, spv::OpFunction, {result, id, index_ == 0 ? 0 : function_.control, type});
    if (index_ == 0) return;
    for (Id* parameter : {initial_.data(), &initial_[1], &lastPosition_}) {
      *parameter = module_.compute(spv::OpFunctionParameter, uint_, {});
    }
  }

  void enter() {
    constexpr std::array<std::string_view, 4> kNames{"position", "x", "y", "z"};
    for (std::size_t which = 0; which < registerCount_ && function_.storage == Storage::Variables;
         ++which) {
      homes_[which] = module_.variable(spv::StorageClassFunction, uint_, kNames[which]);
    }
    if (registerCount_ > 1)
      std::tie(initial_[2], initial_[3]) =
          std::tuple{module_.number(kFirstY), module_.number(kFirstZ)};
    if (index_ > 0) return;
    const Id invocation = initial_[1] = writer_.invocationIndex();
    initial_[0] = writer_.arithmetic(spv::OpIMul, invocation, module_.number(program_.stride));
    lastPosition_ = add(initial_[0], module_.number(program_.stride - 1));
    module_.name(lastPosition_, "last_position");
    for (std::uint32_t which = 0; which < registerCount_ && function_.storage == Storage::Buffer;
         ++which) {
      homes_[which] =
          writer_.traceElement(add(invocation, module_.number(program_.homeOffset(which))));
    }
    if (program_.features.has(Feature::Barriers) || program_.features.has(Feature::Ballots)) {
      localIndex_ =
          writer_.arithmetic(spv::OpUMod, invocation, module_.number(program_.workgroupSize));
    }
    if (program_.features.has(Feature::Ballots)) {
      const Id ownBit = writer_.arithmetic(spv::OpShiftLeftLogical, module_.number(1), localIndex_);
      subgroup_ =
          module_.compute(spv::OpGroupNonUniformBitwiseOr, uint_,
                          {module_.number(spv::ScopeSubgroup), spv::GroupOperationReduce, ownBit});
    }
  }

  // valueFrom(predecessor) points to where that operand will be, once its block is written.
  template <class ValueFrom>
  Id phi(BlockId id, ValueFrom valueFrom) {
    Operands operands{uint_, module_.fresh()};
    for (const BlockId from : predecessors_[id]) {
      unknownOperands_.emplace_back(module_.code().size() + 1 + operands.size(), valueFrom(from));
      operands.insert(operands.end(), {0, firstLabel_ + from});
    }
    module_.add(Code, spv::OpPhi, operands);
    return operands[1];
  }

  Id incoming(BlockId id, std::size_t which) {
    if (id == graph_.entry) return initial_[which];
    if (function_.storage != Storage::Phi)
      return module_.compute(spv::OpLoad, uint_, {homes_[which]});
    const auto& from = predecessors_[id];
    if (from.empty()) return module_.number(0);
    if (from.size() == 1 && blocks_[id].live && !function_.plans[id].trivialPhi)
      return blocks_[from[0]].out[which];
    return phi(id, [&](BlockId block) { return &blocks_[block].out[which]; });
  }

  void writeBlock(BlockId id) {
    const BlockPlan& plan = function_.plans[id];
    Written& written = blocks_[id];
    module_.add(Code, spv::OpLabel, {firstLabel_ + id});
    module_.name(firstLabel_ + id, labelOf(index_, id));
    if (id == graph_.entry) enter();
    if (written.counts) {
      zero_ = module_.number(0);
      written.iteration = phi(id, [&](BlockId from) {
        return blocks_[from].rank >= written.rank ? &written.nextIteration : &zero_;
      });
    }
    Registers& registers = written.out;
    Registers loaded{};
    for (std::size_t which = 0; which < registerCount_; ++which) {
      const std::size_t source = which == 0 ? 0 : kRotations[plan.rotation][which - 1];
      loaded[source] = registers[which] = incoming(id, source);
    }
    if (written.counts) written.nextIteration = add(written.iteration, module_.number(1));

    const std::uint32_t code = function_.firstCode + id;
    Id& x = registers[1];
    if (plan.updates)
      x = add(writer_.arithmetic(spv::OpIMul, x, module_.number(2 * code + 3)), registers[2]);
    if (plan.reuses != kNoBlock) x = add(x, blocks_[plan.reuses].x);
    if (plan.exchanges) x = add(x, writer_.exchange(localIndex_, code));
    written.x = x;
    Id recordedAt = plan.silent ? 0 : record(code, plan.ballots, registers);
    for (const std::uint32_t callee : plan.callees) {
      const Id result =
          module_.compute(spv::OpFunctionCall, pairType(),
                          {writer_.firstFunction + callee, registers[0], x, lastPosition_});
      for (const std::uint32_t part : {0U, 1U})
        registers[part] = module_.compute(spv::OpCompositeExtract, uint_, {result, part});
      recordedAt = record(code, false, registers);
    }
    for (std::size_t which = 0; which < registerCount_ && function_.storage != Storage::Phi;
         ++which) {
      if (id == graph_.entry || registers[which] != loaded[which])
        module_.add(Code, spv::OpStore, {homes_[which], registers[which]});
    }
    if (plan.demotes) module_.add(Code, spv::OpDemoteToHelperInvocation);
    if (graph_[id].succ.empty()) return leave(plan.ending, registers);
    branch(id, recordedAt);
  }

  // Returns the position written.
  Id record(std::uint32_t code, bool ballots, Registers& registers) {
    const Id position = registers[0];
    Id word = module_.number(code);
    const auto addAbove = [&](Id value) {
      word =
          add(writer_.arithmetic(spv::OpShiftLeftLogical, value, module_.number(kCodeBits)), word);
    };
    if (registerCount_ > 1) addAbove(registers[1]);
    if (ballots) addAbove(ballotError(position));
    module_.add(Code, spv::OpStore, {writer_.traceElement(position), word});
    registers[0] = writer_.minimum(add(position, module_.number(1)), lastPosition_);
    return position;
  }

  // How many more invocations are here than should be. Subgroups differ by device, so the shader
  // itself narrows the expected ones to its own.
  Id ballotError(Id position) {
    const Id scope = module_.number(spv::ScopeSubgroup);
    const Id ballot =
        module_.compute(spv::OpGroupNonUniformBallot, module_.type(spv::OpTypeVector, {uint_, 4}),
                        {scope, module_.constant(spv::OpConstantTrue, module_.boolType())});
    const Id present = module_.compute(spv::OpGroupNonUniformBallotBitCount, uint_,
                                       {scope, spv::GroupOperationReduce, ballot});
    const Id tangle = writer_.loadInput(add(position, module_.number(program_.tangleOffset())));
    const Id expected = module_.compute(spv::OpBitCount, uint_,
                                        {writer_.arithmetic(spv::OpBitwiseAnd, tangle, subgroup_)});
    return writer_.arithmetic(spv::OpISub, present, expected);
  }

  void leave(Ending ending, const Registers& registers) {
    if (ending == Ending::Return && index_ > 0) {
      const Id result =
          module_.compute(spv::OpCompositeConstruct, pairType(), {registers[0], registers[1]});
      return module_.add(Code, spv::OpReturnValue, {result});
    }
    constexpr std::array kOps{spv::OpReturn, spv::OpUnreachable, spv::OpKill,
                              spv::OpTerminateInvocation};
    module_.add(Code, kOps[static_cast<std::size_t>(ending)]);
  }

  Id decision(const BlockPlan& plan, Id position) {
    switch (plan.decider) {
      case Decider::Uniform:
        return writer_.loadInput(module_.number(program_.rowWords() + plan.inputIndex));
      case Decider::Constant: return module_.number(plan.decisions[plan.fixedSlot]);
      case Decider::SpecConstant: return writer_.specConstant(plan);
      default: return writer_.loadInput(position);
    }
  }

  Id condition(const BlockPlan& plan, Id position) {
    const Id boolType = module_.boolType();
    if (plan.decider == Decider::Constant) {
      return module_.constant(plan.fixedSlot == 0 ? spv::OpConstantTrue : spv::OpConstantFalse,
                              boolType);
    }
    if (plan.decider == Decider::Counted) {
      return module_.compute(plan.fixedSlot == 0 ? spv::OpUGreaterThanEqual : spv::OpULessThan,
                             boolType,
                             {blocks_[plan.countedLoop].iteration, module_.number(plan.trips)});
    }
    return module_.compute(plan.decisions[0] == 0 ? spv::OpIEqual : spv::OpINotEqual, boolType,
                           {decision(plan, position), module_.number(0)});
  }

  Id selector(const BlockPlan& plan, Id position) {
    const Id word = decision(plan, position);
    if (plan.wideSelector) {
      const Id wide = module_.type(spv::OpTypeInt, {64, 0});
      return module_.compute(
          spv::OpShiftLeftLogical, wide,
          {module_.compute(spv::OpUConvert, wide, {word}), module_.number(kWideShift)});
    }
    return plan.signedSelector
               ? module_.compute(spv::OpBitcast, module_.type(spv::OpTypeInt, {32, 1}), {word})
               : word;
  }

  void branch(BlockId id, Id position) {
    const BlockPlan& plan = function_.plans[id];
    absl::InlinedVector<std::uint64_t, 4> literals;
    for (const std::uint64_t word : plan.decisions)
      literals.push_back(plan.wideSelector ? word << kWideShift : word);
    BranchDetails details{0, literals, plan.wideSelector, plan.control, plan.weights};
    if (plan.decider != Decider::None) {
      details.condition =
          endsInSwitch(graph_[id]) ? selector(plan, position) : condition(plan, position);
    }
    addBranch(module_, graph_[id], firstLabel_, details);
  }

  ModuleWriter& writer_;
  SpirvBuilder& module_;
  const Program& program_;
  std::uint32_t index_;
  const Function& function_;
  const Graph& graph_;
  Id uint_;
  std::size_t registerCount_;
  Id firstLabel_;
  Adjacency predecessors_;
  std::vector<Written> blocks_;
  Registers initial_{};
  Registers homes_{};
  Id lastPosition_ = 0;
  Id localIndex_ = 0;
  Id subgroup_ = 0;
  Id zero_ = 0;
  std::vector<std::pair<std::size_t, const Id*>> unknownOperands_;
};

}  // namespace

void writeFunction(ModuleWriter& writer, std::uint32_t index) {
  FunctionWriter(writer, index).write();
}

}  // namespace cfgsmith
