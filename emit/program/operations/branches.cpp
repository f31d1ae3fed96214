#include "emit/program/operations/branches.hpp"

namespace cfgsmith::operations {
namespace {

constexpr OperationKind kUniform{[](const Operation& operation, Evaluator& evaluator) {
                                   return Datum{evaluator.program.uniforms[operation.subject]};
                                 },
                                 [](const Operation& operation, FunctionWriter& writer) {
                                   return writer.loadInput(
                                       kNoValue, writer.program.rowWords() + operation.subject);
                                 }};

}  // namespace

Brancher::Brancher(Composer& composer, const Tracer& tracer, Counters& counters)
    : composer_(composer),
      tracer_(tracer),
      counters_(counters),
      conditions_(composer.function().graph.size()) {}

bool Brancher::isSwitch() const {
  return endsInSwitch(composer_.function().graph[composer_.block]);
}

void Brancher::decide() {
  const BlockPlan& plan = composer_.plan();
  const std::uint32_t key =
      composer_.keyInBlock(static_cast<std::uint32_t>(Feature::ComputedConditions));
  composer_.random = composer_.streamFor(key);
  ValueId operand = kNoValue;
  if (plan.decider == Decider::Steered) {
    operand = fromWord(tracer_.decision());
  } else if (plan.isFixed()) {
    operand = fromWord(fixedWord());
  } else {
    operand = plan.decider == Decider::Counted ? counters_.condition() : fromData();
  }
  if (!isSwitch()) conditions_[composer_.block] = operand;
  if (plan.gated) operand = gated(operand);
  composer_.body().operand = isSwitch() ? asSelector(operand) : operand;
}

ValueId Brancher::fixedWord() {
  const BlockPlan& plan = composer_.plan();
  const std::uint32_t word = plan.decisions[plan.fixedSlot];
  if (plan.decider == Decider::Constant) {
    composer_.use(Feature::Constants);
    return number(composer_, word);
  }
  if (plan.decider == Decider::SpecConstant) {
    if (composer_.has(Feature::SpecOperations)) return specExpression(composer_, kUint, word);
    return specConstant(composer_, word,
                        plan.decisions[(plan.fixedSlot + 1) % plan.decisions.size()]);
  }
  composer_.use(Feature::UniformConditions);
  Words& uniforms = composer_.program.uniforms;
  uniforms.push_back(word);
  return composer_.add({&kUniform, kUint, {}, static_cast<std::uint32_t>(uniforms.size() - 1)});
}

// What a branch needs in order to take the successor that a decision names.
ValueId Brancher::fromWord(ValueId word) {
  const BlockPlan& plan = composer_.plan();
  if (isSwitch()) return word;
  if (plan.decider == Decider::Constant)
    return constant(composer_, kBool, plan.fixedSlot == 0 ? 1 : 0);
  const spv::Op op = plan.decisions[0] == 0 ? spv::OpIEqual : spv::OpINotEqual;
  const Arguments sides{word, number(composer_, 0)};
  return plan.decider == Decider::SpecConstant && composer_.has(Feature::SpecOperations)
             ? computeOnce(composer_, op, kBool, sides)
             : compute(composer_, op, kBool, sides);
}

ValueId Brancher::fromData() {
  const BlockPlan& plan = composer_.plan();
  composer_.use(Feature::ComputedConditions);
  const auto ways = static_cast<std::uint32_t>(plan.decisions.size());
  const auto spaced = [&](ValueId index) {
    return plan.spacing == 1
               ? index
               : compute(composer_, spv::OpIMul, kUint, {index, number(composer_, plan.spacing)});
  };
  if (plan.mixesInput) {
    const ValueId bits =
        compute(composer_, spv::OpShiftRightLogical, kUint,
                {inputWord(composer_), number(composer_, composer_.random.below(24))});
    const ValueId sum =
        compute(composer_, spv::OpIAdd, kUint, {drawOperand(composer_, kUint), bits});
    return fromWord(spaced(below(composer_, sum, ways)));
  }
  if (!composer_.sweeps.empty() && !composer_.random.oneIn(4)) {
    return isSwitch() ? spaced(converted(composer_, drawAffineIndex(composer_, 2 * ways), kUint))
                      : drawAffineCondition(composer_);
  }
  if (isSwitch()) {
    // A value with no case takes the default.
    return spaced(composer_.random.oneIn(4)
                      ? drawOperand(composer_, kUint)
                      : drawIndex(composer_, ways + composer_.random.below(2)));
  }
  const ValueId earlier = composer_.fromDominator(conditions_);
  if (!composer_.tries(Feature::RelatedConditions, 1) || earlier == kNoValue)
    return drawCondition(composer_);
  composer_.body().isCorrelated = composer_.random.oneIn(3);
  return relatedTo(earlier);
}

// The same condition, its negation, or one that it implies or is implied by.
ValueId Brancher::relatedTo(ValueId earlier) {
  const Operation first = composer_.program.operations[earlier];
  const ValueType sides = composer_.typeOf(first.inputs[0]);
  const bool isComparison = first.inputs[1] != kNoValue && sides != kBool;
  const std::uint32_t way = composer_.random.below(isComparison ? 5 : 3);
  if (way == 0) return earlier;
  if (way == 1) return compute(composer_, spv::OpLogicalNot, kBool, {earlier});
  if (way == 2) return drawCombination(composer_, {earlier, drawCondition(composer_)});
  const auto order = static_cast<Order>(composer_.random.below(6));
  return compare(composer_, order,
                 {first.inputs[0], way == 3 ? first.inputs[1] : drawLiteral(composer_, sides)});
}

ValueId Brancher::gated(ValueId data) {
  const BlockPlan& plan = composer_.plan();
  const ValueId word = tracer_.decision(data);
  if (plan.decider == Decider::Counted) {
    composer_.use(Feature::LoopGuards);
    return compute(composer_, plan.fixedSlot == 0 ? spv::OpLogicalOr : spv::OpLogicalAnd, kBool,
                   {data, fromWord(word)});
  }
  const ValueId isFree =
      compare(composer_, Order::Equal, {word, number(composer_, plan.freeWord())});
  return compute(composer_, spv::OpSelect, composer_.typeOf(data), {isFree, data, fromWord(word)});
}

ValueId Brancher::asSelector(ValueId word) {
  auto random = composer_.sometimes(Feature::SparseLiterals, 1);
  if (random) composer_.use(Feature::SparseLiterals);
  if (composer_.has(Feature::WideLiterals)) {
    composer_.use(Feature::WideLiterals);
    return compute(
        composer_, spv::OpShiftLeftLogical, kLong,
        {compute(composer_, spv::OpUConvert, kLong, {word}), number(composer_, kWideShift)});
  }
  return random && random->oneIn(2) ? converted(composer_, word, kInt) : word;
}

}  // namespace cfgsmith::operations
