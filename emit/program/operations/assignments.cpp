// Statements on the pool's variables.
#include "emit/program/operations/operations.hpp"

namespace cfgsmith::operations {
namespace {

// Sums of two such values are exact at any precision that RelaxedPrecision allows.
constexpr std::uint32_t kLargestRelaxed = 127;

ValueId drawRelaxed(Composer& composer, VariableId target, ValueType type) {
  const auto relaxed = [&](std::uint32_t opcode, Arguments inputs) {
    const ValueId value = compute(composer, opcode, type, inputs);
    composer.program.operations[value].decoration = spv::DecorationRelaxedPrecision;
    return value;
  };
  const ValueId term = composer.random.oneIn(2)
                           ? numeral(composer, type, composer.random.between(1, 9))
                           : converted(composer, drawIndex(composer, kLargestRelaxed + 1), type);
  if (composer.random.oneIn(4)) return term;
  const ValueId before = read(composer, target);
  if (type == kFloat) return relaxed(glsl(GLSLstd450FAbs), {relaxed(spv::OpFSub, {before, term})});
  return relaxed(spv::OpBitwiseAnd,
                 {relaxed(spv::OpIAdd, {before, term}), constant(composer, type, kLargestRelaxed)});
}

void drawPointerAssignment(Composer& composer, VariableId target) {
  const std::uint32_t way = composer.random.below(4);
  if (way == 0) return write(composer, target, drawPointer(composer));
  const ValueId pointer = read(composer, target);
  if (way > 1) return store(composer, pointer, drawExpression(composer, kUint));
  write(composer, target,
        compute(composer, spv::OpSelect, kPointer,
                {drawCondition(composer), pointer, drawPointer(composer)}));
}

bool isPlainScalar(const Composer& composer, const PoolVariable& entry) {
  const TestVariable& variable = composer.variable(entry);
  return entry.activity > 0 && variable.type.form == Form::Scalar && !variable.relaxed;
}

ValueId drawScalarAssignment(Composer& composer, const PoolVariable& target, ValueType type) {
  const std::uint32_t way = composer.random.below(10);
  if (way < 2) return drawLiteral(composer, type);
  if (way < 5) return drawExpression(composer, type);
  const ValueId before = read(composer, target.id);
  if (way < 6) return drawCombination(composer, {before, drawLiteral(composer, type)});
  if (way < 9) return drawCombination(composer, {before, drawOperand(composer, type)});
  // A swap is where the order of phis matters.
  const PoolVariable* const other = composer.pick([&](const PoolVariable& entry) {
    return entry.id != target.id && entry.isOperand && isPlainScalar(composer, entry) &&
           composer.variable(entry).type == type;
  });
  if (other == nullptr) return drawOperand(composer, type);
  const ValueId theirs = read(composer, other->id);
  write(composer, other->id, before);
  return theirs;
}

void assign(Composer& composer, VariableId target, ValueId value) {
  write(composer, target, value);
  describeValue(composer, target, value);
  composer.lastAssigned[composer.block] = value;
}

// Only its low bits will be shown, so all the others are mixed into them.
void show(Composer& composer, ValueId word) {
  constexpr std::uint32_t kGoldenRatio = 0x9e3779b1;
  const ValueId mixed =
      compute(composer, spv::OpIMul, kUint, {word, number(composer, kGoldenRatio)});
  composer.shown.push_back(
      compute(composer, spv::OpShiftRightLogical, kUint, {mixed, number(composer, kCodeBits)}));
}

}  // namespace

void drawAssignment(Composer& composer, const PoolVariable& target) {
  const TestVariable& variable = composer.variable(target);
  const ValueType type = variable.type;
  if (type.isComposite()) return drawCompositeAssignment(composer, target.id);
  if (type == kPointer) return drawPointerAssignment(composer, target.id);
  assign(composer, target.id,
         variable.relaxed ? drawRelaxed(composer, target.id, type)
                          : drawScalarAssignment(composer, target, type));
}

void drawCopy(Composer& composer) {
  const PoolVariable* const target = composer.pick([&](const PoolVariable& entry) {
    const TestVariable& variable = composer.variable(entry);
    return entry.activity > 0 && variable.type != kPointer && !variable.relaxed;
  });
  if (target == nullptr) return;
  const PoolVariable* const source = composer.pick([&](const PoolVariable& entry) {
    return entry.id != target->id &&
           composer.variable(entry).type == composer.variable(*target).type;
  });
  if (source == nullptr) return;
  composer.use(Feature::Copies);
  copy(composer, target->id, source->id);
}

void drawObservation(Composer& composer) {
  const PoolVariable* const entry = composer.pick(
      [&](const PoolVariable& candidate) { return composer.variable(candidate).type != kPointer; });
  if (entry != nullptr && !composer.plan().silent)
    show(composer, digest(composer, read(composer, entry->id)));
}

// A variable that is undefined on some paths, and a flag that tells which.
void drawGuardedAccess(Composer& composer) {
  const std::optional<VariableId> maybe = variableNamed(composer, kMaybe);
  const std::optional<VariableId> isSet = variableNamed(composer, kIsSet);
  if (!maybe || !isSet) return;
  if (composer.random.oneIn(2)) {
    write(composer, *maybe, drawExpression(composer, kUint));
    return write(composer, *isSet, constant(composer, kBool, 1));
  }
  keep(composer, compute(composer, spv::OpSelect, kUint,
                         {read(composer, *isSet), read(composer, *maybe), number(composer, 0)}));
}

void keep(Composer& composer, ValueId word) {
  const PoolVariable* const entry = composer.pick([&](const PoolVariable& candidate) {
    const ValueType type = composer.variable(candidate).type;
    return isPlainScalar(composer, candidate) && isWord(type);
  });
  if (entry == nullptr || (composer.random.oneIn(2) && !composer.plan().silent))
    return show(composer, word);
  const ValueType type = composer.variable(*entry).type;
  assign(composer, entry->id,
         compute(composer, spv::OpIAdd, type,
                 {read(composer, entry->id), converted(composer, word, type)}));
}

}  // namespace cfgsmith::operations
