#include "emit/program/evaluator.hpp"

#include <fmt/format.h>

namespace cfgsmith {

std::string labelOf(std::uint32_t function, BlockId block,
                    std::span<const std::uint32_t> iterations) {
  std::string label = function == 0 ? "b" : 'f' + std::to_string(function) + ".b";
  label += std::to_string(block);
  if (!iterations.empty()) label += fmt::format("[{}]", fmt::join(iterations, ","));
  return label;
}

Evaluator::Evaluator(const Program& source)
    : program(source),
      variables(source.variables.size()),
      values_(std::make_unique_for_overwrite<Datum[]>(source.operations.size())) {
  values_[kNoValue] = {};
  for (ValueId value = 1; value < program.operations.size(); ++value) {
    const Operation& operation = program.operations[value];
    if (operation.kind->role == OperationKind::Role::Constant)
      values_[value] = operation.kind->evaluate(operation, *this);
  }
}

void Evaluator::run(std::uint32_t index, std::uint32_t inputWord) {
  invocation = index;
  input = inputWord;
  cells.assign(program.cells.size(), program.filler);
  texels = {};
  demoted = killed = false;
  loops_.clear();
  iterations_.clear();
  result = call(0).word();
}

inline void Evaluator::execute(const std::vector<ValueId>& operations) {
  const Operation* const all = program.operations.data();
  Datum* const values = values_.get();
  for (const ValueId value : operations) {
    // In place, as a copy of words that were only just written stalls the processor.
    new (values + value) Datum(all[value].kind->evaluate(all[value], *this));
    if (killed) return;
  }
}

Datum Evaluator::call(std::uint32_t function) {
  const std::pair caller(function_, block_);
  const std::size_t callerDepth = loops_.size();
  const Function& callee = program.functions[function_ = function];
  execute(callee.declarations);
  execute(callee.prologue);
  for (block_ = callee.graph.entry;;) {
    const BlockBody& body = callee.bodies[block_];
    const auto& succ = callee.graph[block_].succ;
    trackLoops(callee.graph, callerDepth);
    execute(body.operations);
    if (killed) return {};
    if (succ.empty()) {
      killed = callee.plans[block_].ending != Ending::Return;
      loops_.resize(callerDepth);
      iterations_.resize(callerDepth);
      std::tie(function_, block_) = caller;
      return values_[body.operand];
    }
    const std::uint32_t slot = body.operand == kNoValue ? 0 : slotFor(body.operand);
    if (body.operand != kNoValue && onFork) {
      onFork({function_, block_, slot,
              values_[body.operand].lane(program.operations[body.operand].type.scalar)});
    }
    block_ = succ[slot];
  }
}

// A valid graph leaves one loop at a time, through its merge block.
inline void Evaluator::trackLoops(const Graph& graph, std::size_t callerDepth) {
  if (loops_.size() > callerDepth && graph[loops_.back()].merge == block_) {
    loops_.pop_back();
    iterations_.pop_back();
  }
  if (graph[block_].kind != Kind::Loop) return;
  if (loops_.size() > callerDepth && loops_.back() == block_) {
    ++iterations_.back();
  } else {
    loops_.push_back(block_);
    iterations_.push_back(0);
  }
}

inline std::uint32_t Evaluator::slotFor(ValueId operand) const {
  const Scalar scalar = program.operations[operand].type.scalar;
  const std::uint64_t bits = values_[operand].lane(scalar);
  if (scalar == Scalar::Bool) return bits != 0 ? 0 : 1;
  const auto& decisions = program.functions[function_].plans[block_].decisions;
  const auto* const found =
      std::ranges::find(decisions, scalar == Scalar::Long ? bits >> kWideShift : bits);
  return found == decisions.end() ? 0 : static_cast<std::uint32_t>(found - decisions.begin());
}

std::uint32_t Evaluator::decision(std::uint32_t at, ValueId data) {
  if (program.isHashed()) {
    const BlockPlan& plan = program.functions[function_].plans[block_];
    const std::uint32_t bits = plan.decisionBits();
    if (at + bits > kDecisionBits) return 0;
    if (!decide) return (program.decisions[invocation] >> at & ((1U << bits) - 1)) * plan.spacing;
  }
  if (!decide) return program.decisions[at];
  return decide(function_, block_, at,
                data == kNoValue ? std::nullopt : std::optional(slotFor(data)));
}

void evaluate(const Program& program, std::uint32_t invocation,
              std::function<void(const Step&)> onStep) {
  Evaluator evaluator(program);
  evaluator.onStep = std::move(onStep);
  evaluator.run(invocation);
}

}  // namespace cfgsmith
