#include "emit/program/operations/decision_bits.hpp"

#include "emit/program/operations/operations.hpp"

namespace cfgsmith::operations {
namespace {

constexpr OperationKind kAllBits{doesNothing,
                                 [](const Operation& operation, FunctionWriter& writer) {
                                   return writer.loadInput(operation.inputs[0], 0);
                                 }};

// The subject is how many.
constexpr OperationKind kDropBits{
    [](const Operation& operation, Evaluator& evaluator) {
      return Datum{evaluator[operation.inputs[0]].word() + operation.subject};
    },
    [](const Operation& operation, FunctionWriter& writer) {
      return writer.compute(spv::OpShiftRightLogical, kUint,
                            {writer[operation.inputs[0]], writer.module.number(operation.subject)});
    }};

// The subject is the offset of the decision, and the literal is its mask in the low word and its
// spacing in the high one.
Datum decisionInBits(const Operation& operation, Evaluator& evaluator) {
  return {evaluator.decision(evaluator[operation.inputs[0]].word() + operation.subject,
                             operation.inputs[1])};
}

constexpr OperationKind kBitField{
    decisionInBits, [](const Operation& operation, FunctionWriter& writer) {
      Id word = writer[operation.inputs[0]];
      const auto apply = [&](spv::Op op, std::uint64_t operand) {
        word = writer.compute(op, kUint,
                              {word, writer.module.number(static_cast<std::uint32_t>(operand))});
      };
      if (operation.subject > 0) apply(spv::OpShiftRightLogical, operation.subject);
      apply(spv::OpBitwiseAnd, operation.literal);
      if (operation.literal >> 32 != 1) apply(spv::OpIMul, operation.literal >> 32);
      return word;
    }};

// A two-way branch only asks whether it is 0, so it can stay where it is.
constexpr OperationKind kOneBit{
    [](const Operation& operation, Evaluator& evaluator) {
      return Datum{decisionInBits(operation, evaluator).word() << operation.subject};
    },
    [](const Operation& operation, FunctionWriter& writer) {
      return writer.compute(
          spv::OpBitwiseAnd, kUint,
          {writer[operation.inputs[0]], writer.module.number(1U << operation.subject)});
    }};

}  // namespace

ValueId allDecisionBits(Composer& composer) {
  return composer.add({&kAllBits, kUint, {invocationIndex(composer)}});
}

DecisionBits::DecisionBits(Composer& composer)
    : composer_(composer),
      usedBefore_(composer.function().graph.size()),
      passed_(usedBefore_.size()) {}

void DecisionBits::startBlock() {
  used_ = usedBefore_[composer_.block];
  passed_[composer_.block] = true;
}

void DecisionBits::dropAllBut(std::uint32_t kept) {
  if (used_ <= kept) return;
  composer_.position = composer_.add({&kDropBits, kUint, {composer_.position}, used_ - kept});
  used_ = kept;
}

void DecisionBits::endBlock() {
  const std::uint32_t bits = composer_.plan().decisionBits();
  // A shift by a whole word is undefined.
  if (used_ + bits >= kDecisionBits) dropUsed();
  source_ = composer_.position;
  offset_ = std::exchange(used_, used_ + bits);
  const auto& successors = composer_.function().graph[composer_.block].succ;
  for (const BlockId to : successors) {
    if (passed_[to]) dropAllBut(usedBefore_[to]);
  }
  for (const BlockId to : successors) {
    if (!passed_[to]) usedBefore_[to] = std::max(usedBefore_[to], used_);
  }
}

ValueId DecisionBits::decision(ValueId data) const {
  const BlockPlan& plan = composer_.plan();
  const bool isOneBit =
      plan.decisionBits() == 1 && !endsInSwitch(composer_.function().graph[composer_.block]);
  return composer_.add({isOneBit ? &kOneBit : &kBitField,
                        kUint,
                        {source_, data},
                        offset_,
                        std::uint64_t{plan.spacing} << 32 | ((1U << plan.decisionBits()) - 1)});
}

}  // namespace cfgsmith::operations
