// Whole variables, wherever they live.
#include "emit/program/operations/operations.hpp"

namespace cfgsmith::operations {
namespace {

// The subject of each is the variable.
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
                 : writer.compute(spv::OpLoad, operation.type, {writer[variable.address]});
    },
    Role::Reads};

// The literal is 1 for the variable's first value.
constexpr OperationKind kWrite{
    [](const Operation& operation, Evaluator& evaluator) {
      Evaluator::Slot& slot = evaluator.variables[operation.subject];
      const TestVariable& variable = evaluator.program.variables[operation.subject];
      slot.datum.assign(evaluator[operation.inputs[0]], variable.type);
      slot.holdsStart = operation.literal != 0;
      if (variable.home == Home::Cell)
        evaluator.cells[evaluator[variable.address].word()] = evaluator[operation.inputs[0]].word();
      return Datum{};
    },
    [](const Operation& operation, FunctionWriter& writer) -> Id {
      const TestVariable& variable = writer.program.variables[operation.subject];
      const Id value = writer[operation.inputs[0]];
      if (variable.isInPhis()) {
        writer.current(operation.subject) = value;
      } else {
        writer.perform(spv::OpStore, {writer[variable.address], value});
      }
      return 0;
    },
    Role::Writes};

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
  Operation operation{&kRead, source.type, {}, variable};
  if (source.relaxed && !source.isInPhis()) operation.decoration = spv::DecorationRelaxedPrecision;
  return composer.add(operation);
}

void write(Composer& composer, VariableId variable, ValueId value) {
  composer.add({&kWrite, {}, {value}, variable});
}

void start(Composer& composer, VariableId variable, ValueId value) {
  composer.add({&kWrite, {}, {value}, variable, 1});
}

}  // namespace cfgsmith::operations
