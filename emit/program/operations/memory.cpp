// Loads, stores and atomics on an invocation's own cells. No other invocation touches those, so
// program order alone decides the result.
#include "emit/program/operations/operations.hpp"

namespace cfgsmith::operations {
namespace {

constexpr std::uint32_t kScratchCells = 4;

// Evaluates to the number of the cell, which is the subject plus any index.
constexpr OperationKind kCellPointer{
    [](const Operation& operation, Evaluator& evaluator) {
      return Datum{operation.subject + evaluator[operation.inputs[1]].word()};
    },
    [](const Operation& operation, FunctionWriter& writer) {
      const auto [invocation, index, third, fourth] = operation.inputs;
      Id word = writer.module.number(writer.shared.part.trace +
                                     writer.program.cellOffset(operation.subject));
      if (invocation != kNoValue)
        word = writer.compute(spv::OpIAdd, kUint, {writer[invocation], word});
      if (index != kNoValue) {
        const Id skipped = writer.compute(
            spv::OpIMul, kUint, {writer[index], writer.module.number(writer.program.columns())});
        word = writer.compute(spv::OpIAdd, kUint, {word, skipped});
      }
      return writer.shared.traceElement(word);
    }};

constexpr OperationKind kLoad{
    [](const Operation& operation, Evaluator& evaluator) {
      return Datum{evaluator.cells[evaluator[operation.inputs[0]].word()]};
    },
    [](const Operation& operation, FunctionWriter& writer) {
      return writer.onInputs(spv::OpLoad, operation);
    }};

constexpr OperationKind kStore{[](const Operation& operation, Evaluator& evaluator) {
                                 if (!evaluator.demoted)
                                   evaluator.cells[evaluator[operation.inputs[0]].word()] =
                                       evaluator[operation.inputs[1]].word();
                                 return Datum{};
                               },
                               [](const Operation& operation, FunctionWriter& writer) {
                                 return writer.perform(spv::OpStore, {writer[operation.inputs[0]],
                                                                      writer[operation.inputs[1]]});
                               }};

std::uint32_t afterAtomic(std::uint32_t op, std::uint32_t before, std::uint32_t value,
                          std::uint32_t comparator) {
  switch (op) {
    case spv::OpAtomicIAdd: return before + value;
    case spv::OpAtomicXor: return before ^ value;
    case spv::OpAtomicOr: return before | value;
    case spv::OpAtomicUMin: return std::min(before, value);
    case spv::OpAtomicUMax: return std::max(before, value);
    case spv::OpAtomicCompareExchange: return before == comparator ? value : before;
    default: return value;
  }
}

// The subject is the opcode.
constexpr OperationKind kAtomic{
    [](const Operation& operation, Evaluator& evaluator) {
      const auto [pointer, value, comparator, fourth] = operation.inputs;
      std::uint32_t& cell = evaluator.cells[evaluator[pointer].word()];
      return Datum{std::exchange(cell, afterAtomic(operation.subject, cell, evaluator[value].word(),
                                                   evaluator[comparator].word()))};
    },
    [](const Operation& operation, FunctionWriter& writer) {
      const auto [pointer, value, comparator, fourth] = operation.inputs;
      const auto op = static_cast<spv::Op>(operation.subject);
      const Id scope = writer.module.number(spv::ScopeDevice);
      const Id relaxed = writer.module.number(spv::MemorySemanticsMaskNone);
      if (comparator == kNoValue)
        return writer.compute(op, kUint, {writer[pointer], scope, relaxed, writer[value]});
      return writer.compute(
          op, kUint, {writer[pointer], scope, relaxed, relaxed, writer[value], writer[comparator]});
    }};

}  // namespace

ValueId cellPointer(Composer& composer, std::uint32_t cell, ValueId index) {
  return composer.add({&kCellPointer, kPointer, {invocationIndex(composer), index}, cell});
}

ValueId load(Composer& composer, ValueId pointer) {
  return composer.add({&kLoad, kUint, {pointer}});
}

void store(Composer& composer, ValueId pointer, ValueId word) {
  composer.add({&kStore, {}, {pointer, word}});
}

ValueId drawPointer(Composer& composer) {
  const std::uint32_t first = composer.cellsNamed("scratch", kScratchCells);
  if (composer.random.oneIn(2))
    return cellPointer(composer, first + composer.random.below(kScratchCells));
  return cellPointer(composer, first, drawIndex(composer, kScratchCells));
}

void drawBufferAccess(Composer& composer) {
  composer.use(Feature::Aliasing);
  const ValueId pointer = drawPointer(composer);
  const std::uint32_t way = composer.random.below(5);
  if (way < 2) return keep(composer, load(composer, pointer));
  store(composer, pointer,
        way == 2
            ? drawExpression(composer, kUint)
            : drawCombination(composer, {load(composer, pointer), drawLiteral(composer, kUint)}));
}

void drawAtomic(Composer& composer) {
  using enum spv::Op;
  composer.use(Feature::Atomics);
  const ValueId value =
      composer.random.oneIn(2) ? number(composer, 1) : drawOperand(composer, kUint);
  // The order of invocations shows in what an addition returns, but not in the sum.
  if (composer.random.oneIn(4)) {
    const std::uint32_t cell = composer.cellsNamed("the sum that all share");
    composer.program.cells[cell].isShared = true;
    composer.add({&kAtomic,
                  kUint,
                  {composer.add({&kCellPointer, kPointer, {}, cell}), value},
                  OpAtomicIAdd});
    return;
  }
  const spv::Op op = composer.random.pick(std::array{OpAtomicIAdd, OpAtomicIAdd, OpAtomicXor,
                                                     OpAtomicOr, OpAtomicUMin, OpAtomicUMax,
                                                     OpAtomicExchange, OpAtomicCompareExchange});
  const ValueId comparator =
      op == OpAtomicCompareExchange ? number(composer, composer.program.filler) : kNoValue;
  const ValueId before =
      composer.add({&kAtomic, kUint, {drawPointer(composer), value, comparator}, op});
  if (!composer.random.oneIn(3)) keep(composer, before);
}

}  // namespace cfgsmith::operations
