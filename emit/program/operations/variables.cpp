// Whole variables, wherever they live.
#include "emit/program/operations/operations.hpp"

namespace cfgsmith::operations {
namespace {

constexpr std::uint64_t kIsFirstValue = 1;
constexpr std::uint64_t kCopiesAddress = 2;

Id addressFor(FunctionWriter& writer, const Operation& access) {
  const TestVariable& variable = writer.program.variables[access.subject];
  const Id address = writer[variable.address];
  if ((access.literal & kCopiesAddress) == 0) return address;
  return writer.module.compute(
      spv::OpCopyObject,
      writer.module.pointerTo(storageOf(variable.home), writer.typeOf(variable.type)), {address});
}

// The subject of each is the variable, and the literal has those flags.
constexpr OperationKind kDeclare{
    [](const Operation& operation, Evaluator& evaluator) {
      Evaluator::Slot& slot = evaluator.variables[operation.subject];
      slot.datum = evaluator[operation.inputs[0]];
      slot.holdsStart = true;
      return Datum{};
    },
    [](const Operation& operation, FunctionWriter& writer) {
      const TestVariable& variable = writer.program.variables[operation.subject];
      const spv::StorageClass storage = storageOf(variable.home);
      const Id id =
          writer.shared.variable(storage, writer.typeOf(variable.type), variable.name,
                                 operation.inputs[0] == kNoValue ? 0 : writer[operation.inputs[0]]);
      if (storage == spv::StorageClassOutput)
        writer.module.decorate(id, spv::DecorationLocation, 0);
      if (variable.relaxed) writer.module.decorate(id, spv::DecorationRelaxedPrecision);
      return id;
    }};

constexpr OperationKind kRead{
    [](const Operation& operation, Evaluator& evaluator) {
      Datum value{};
      value.assign(evaluator.variables[operation.subject].read(), operation.type);
      return value;
    },
    [](const Operation& operation, FunctionWriter& writer) {
      const TestVariable& variable = writer.program.variables[operation.subject];
      return variable.isInPhis()
                 ? writer.current(operation.subject)
                 : writer.compute(spv::OpLoad, operation.type, {addressFor(writer, operation)});
    },
    Role::Reads};

Datum evaluateWrite(const Operation& operation, Evaluator& evaluator) {
  Evaluator::Slot& slot = evaluator.variables[operation.subject];
  const TestVariable& variable = evaluator.program.variables[operation.subject];
  slot.datum.assign(evaluator[operation.inputs[0]], variable.type);
  slot.holdsStart = operation.literal == kIsFirstValue;
  if (variable.home == Home::Cell)
    evaluator.cells[evaluator[variable.address].word()] = evaluator[operation.inputs[0]].word();
  return Datum{};
}

constexpr OperationKind kWrite{
    evaluateWrite,
    [](const Operation& operation, FunctionWriter& writer) -> Id {
      const TestVariable& variable = writer.program.variables[operation.subject];
      const Id value = writer[operation.inputs[0]];
      if (variable.isInPhis()) {
        writer.current(operation.subject) = value;
      } else {
        writer.perform(spv::OpStore, {addressFor(writer, operation), value});
      }
      return 0;
    },
    Role::Writes};

// Its input is the read of a variable in memory, just before it.
constexpr OperationKind kCopyMemory{
    evaluateWrite,
    [](const Operation& operation, FunctionWriter& writer) {
      return writer.perform(spv::OpCopyMemory,
                            {addressFor(writer, operation),
                             addressFor(writer, writer.program.operations[operation.inputs[0]])});
    },
    Role::Writes};

constexpr OperationKind kCopyObject{[](const Operation& operation, Evaluator& evaluator) {
                                      Datum value{};
                                      value.assign(evaluator[operation.inputs[0]], operation.type);
                                      return value;
                                    },
                                    [](const Operation& operation, FunctionWriter& writer) {
                                      return writer.onInputs(spv::OpCopyObject, operation);
                                    }};

std::uint64_t drawAddressing(Composer& composer, const TestVariable& variable) {
  const bool isPlain = variable.home == Home::Local || variable.home == Home::Private;
  return isPlain && composer.triesAside(Feature::Copies, 6) ? kCopiesAddress : 0;
}

}  // namespace

VariableId addVariable(Composer& composer, TestVariable variable, ValueId initialiser) {
  const auto id = static_cast<VariableId>(composer.program.variables.size());
  variable.function = composer.functionIndex;
  if (!variable.isInPhis() && variable.address == kNoValue)
    variable.address = composer.declare({&kDeclare, variable.type, {initialiser}, id});
  composer.program.variables.push_back(std::move(variable));
  return id;
}

ValueId read(Composer& composer, VariableId variable) {
  const TestVariable& source = composer.program.variables[variable];
  Operation operation{&kRead, source.type, {}, variable, drawAddressing(composer, source)};
  if (source.relaxed && !source.isInPhis()) operation.decoration = spv::DecorationRelaxedPrecision;
  const ValueId value = composer.add(operation);
  const bool mayCopy = operation.literal == 0 && source.type != kPointer;
  return mayCopy && composer.triesAside(Feature::Copies, 3)
             ? composer.add({&kCopyObject, source.type, {value}})
             : value;
}

void write(Composer& composer, VariableId variable, ValueId value) {
  composer.add({&kWrite,
                {},
                {value},
                variable,
                drawAddressing(composer, composer.program.variables[variable])});
}

void copy(Composer& composer, VariableId target, VariableId source) {
  const auto& variables = composer.program.variables;
  const ValueType type = variables[source].type;
  const ValueId value = composer.add({&kRead, type, {}, source});
  if (variables[target].isInPhis() || variables[source].isInPhis())
    return write(composer, target, composer.add({&kCopyObject, type, {value}}));
  composer.add({&kCopyMemory, {}, {value}, target});
}

void start(Composer& composer, VariableId variable, ValueId value) {
  composer.add({&kWrite, {}, {value}, variable, kIsFirstValue});
}

}  // namespace cfgsmith::operations
