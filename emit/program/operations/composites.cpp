// Vectors, structs and arrays, as values and through access chains.
#include "emit/program/operations/operations.hpp"

namespace cfgsmith::operations {
namespace {

// An operation on one lane has the lane as its literal, or else an index as its third input.
constexpr std::size_t kIndexInput = 2;

std::uint32_t laneIn(const Operation& operation, const Evaluator& evaluator) {
  return static_cast<std::uint32_t>(operation.literal) +
         evaluator[operation.inputs[kIndexInput]].word();
}

Operands pathTo(const Operation& operation, ValueType whole) {
  const auto lane = static_cast<std::uint32_t>(operation.literal);
  return whole == kStruct && lane >= 2 ? Operands{2, lane - 2} : Operands{lane};
}

Id writeOnLane(const Operation& operation, FunctionWriter& writer, spv::Op fixed, spv::Op dynamic,
               Operands operands) {
  if (operation.inputs[kIndexInput] != kNoValue) return writer.onInputs(dynamic, operation);
  for (const std::uint32_t step :
       pathTo(operation, writer.program.operations[operation.inputs[0]].type))
    operands.push_back(step);
  return writer.module.compute(fixed, writer.typeOf(operation.type), operands);
}

constexpr OperationKind kExtract{
    [](const Operation& operation, Evaluator& evaluator) {
      return Datum{evaluator[operation.inputs[0]].words[laneIn(operation, evaluator)]};
    },
    [](const Operation& operation, FunctionWriter& writer) {
      return writeOnLane(operation, writer, spv::OpCompositeExtract, spv::OpVectorExtractDynamic,
                         {writer[operation.inputs[0]]});
    }};

constexpr OperationKind kInsert{
    [](const Operation& operation, Evaluator& evaluator) {
      Datum result = evaluator[operation.inputs[0]];
      result.words[laneIn(operation, evaluator)] = evaluator[operation.inputs[1]].word();
      return result;
    },
    [](const Operation& operation, FunctionWriter& writer) {
      return writeOnLane(operation, writer, spv::OpCompositeInsert, spv::OpVectorInsertDynamic,
                         {writer[operation.inputs[1]], writer[operation.inputs[0]]});
    }};

constexpr OperationKind kConstruct{
    [](const Operation& operation, Evaluator& evaluator) {
      Datum result{};
      for (std::uint32_t lane = 0; lane < operation.type.lanes; ++lane)
        result.words[lane] = evaluator[operation.inputs[lane]].word();
      return result;
    },
    [](const Operation& operation, FunctionWriter& writer) {
      return writer.onInputs(spv::OpCompositeConstruct, operation);
    }};

// Two vectors end to end, from the lane that is its literal.
constexpr OperationKind kSlide{
    [](const Operation& operation, Evaluator& evaluator) {
      const std::uint32_t lanes = operation.type.lanes;
      Datum result{};
      for (std::uint32_t lane = 0; lane < lanes; ++lane) {
        const std::uint64_t from = operation.literal + lane;
        result.words[lane] = evaluator[operation.inputs[from / lanes]].words[from % lanes];
      }
      return result;
    },
    [](const Operation& operation, FunctionWriter& writer) {
      Operands operands{writer[operation.inputs[0]], writer[operation.inputs[1]]};
      for (std::uint32_t lane = 0; lane < operation.type.lanes; ++lane)
        operands.push_back(static_cast<std::uint32_t>(operation.literal) + lane);
      return writer.module.compute(spv::OpVectorShuffle, writer.typeOf(operation.type), operands);
    }};

// The subject of these two is a variable in memory.
Id chainTo(const Operation& operation, FunctionWriter& writer) {
  const TestVariable& variable = writer.program.variables[operation.subject];
  Operands operands{writer[variable.address]};
  if (const ValueId index = operation.inputs[kIndexInput]; index != kNoValue) {
    operands.push_back(writer[index]);
  } else {
    for (const std::uint32_t step : pathTo(operation, variable.type))
      operands.push_back(writer.module.number(step));
  }
  const Id pointer =
      writer.module.pointerTo(storageOf(variable.home), writer.typeOf(operation.type));
  return writer.module.compute(spv::OpAccessChain, pointer, operands);
}

constexpr OperationKind kLoadLane{
    [](const Operation& operation, Evaluator& evaluator) {
      return Datum{
          evaluator.variables[operation.subject].read().words[laneIn(operation, evaluator)]};
    },
    [](const Operation& operation, FunctionWriter& writer) {
      return writer.compute(spv::OpLoad, operation.type, {chainTo(operation, writer)});
    }};

constexpr OperationKind kStoreLane{
    [](const Operation& operation, Evaluator& evaluator) {
      evaluator.variables[operation.subject].datum.words[laneIn(operation, evaluator)] =
          evaluator[operation.inputs[1]].word();
      return Datum{};
    },
    [](const Operation& operation, FunctionWriter& writer) {
      return writer.perform(spv::OpStore,
                            {chainTo(operation, writer), writer[operation.inputs[1]]});
    }};

// An operation on some lane of the variable. Its kind tells whether to go through memory.
Operation drawLane(Composer& composer, VariableId composite) {
  const TestVariable& variable = composer.program.variables[composite];
  const ValueType type = variable.type;
  const bool chains =
      !variable.isInPhis() && (type.form == Form::Array || !composer.random.oneIn(3));
  const bool isDynamic = type.form == Form::Vector
                             ? composer.random.oneIn(4)
                             : type.form == Form::Array && chains && !composer.random.oneIn(4);
  const std::uint32_t lane = isDynamic ? 0 : composer.random.below(type.lanes);
  Operation operation{chains ? &kLoadLane : &kExtract, type.lane(lane), {}, composite, lane};
  if (isDynamic) {
    // An index from the same array would go on for ever.
    const std::vector<PoolVariable> whole = composer.pool;
    std::erase_if(composer.pool, [&](const PoolVariable& entry) { return entry.id == composite; });
    operation.inputs[kIndexInput] = drawIndex(composer, type.lanes);
    composer.pool = whole;
  }
  if (!chains) operation.inputs[0] = read(composer, composite);
  return operation;
}

ValueId drawWhole(Composer& composer, ValueType type) {
  const PoolVariable* const other = composer.pick(
      [&](const PoolVariable& entry) { return composer.variable(entry).type == type; });
  if (composer.random.oneIn(2)) return read(composer, other->id);
  if (type.form != Form::Vector || composer.random.oneIn(3)) return drawLiteral(composer, type);
  Arguments lanes{};
  for (std::uint32_t lane = 0; lane < type.lanes; ++lane) {
    lanes[lane] =
        lane > 0 && composer.random.oneIn(2) ? lanes[0] : drawOperand(composer, type.lane(0));
  }
  return construct(composer, type, lanes);
}

}  // namespace

ValueId extract(Composer& composer, ValueId composite, std::uint32_t lane) {
  return composer.add({&kExtract, composer.typeOf(composite).lane(lane), {composite}, 0, lane});
}

ValueId construct(Composer& composer, ValueType vector, Arguments lanes) {
  return composer.add({&kConstruct, vector, lanes});
}

ValueId drawLaneOf(Composer& composer, VariableId composite) {
  return composer.add(drawLane(composer, composite));
}

void drawCompositeAssignment(Composer& composer, VariableId composite) {
  const ValueType type = composer.program.variables[composite].type;
  if (composer.random.oneIn(8)) return write(composer, composite, drawWhole(composer, type));
  if (type.form == Form::Vector && composer.random.oneIn(2)) {
    const Arguments both{read(composer, composite), drawWhole(composer, type)};
    return write(
        composer, composite,
        composer.random.oneIn(3)
            ? composer.add({&kSlide, type, both, 0, composer.random.between(1, type.lanes - 1U)})
            : drawCombination(composer, both));
  }
  Operation lane = drawLane(composer, composite);
  lane.inputs[1] =
      composer.random.oneIn(2)
          ? drawExpression(composer, lane.type)
          : drawCombination(composer, {composer.add(lane), drawOperand(composer, lane.type)});
  if (lane.kind == &kLoadLane) {
    lane.kind = &kStoreLane;
    composer.add(lane);
  } else {
    write(composer, composite, composer.add({&kInsert, type, lane.inputs, 0, lane.literal}));
  }
}

void drawElementUpdates(Composer& composer) {
  const auto isArrayInMemory = [&](const PoolVariable& entry) {
    const TestVariable& variable = composer.variable(entry);
    return variable.type.form == Form::Array && !variable.isInPhis();
  };
  if (composer.sweeps.empty() || std::ranges::none_of(composer.pool, isArrayInMemory)) return;
  const auto drawElement = [&] {
    const VariableId array = composer.pick(isArrayInMemory)->id;
    const ValueType type = composer.program.variables[array].type;
    Operation element{&kLoadLane, type.lane(0), {}, array};
    element.inputs[kIndexInput] = drawAffineIndex(composer, type.lanes);
    return element;
  };
  for (std::uint32_t left = composer.random.between(1, 2); left > 0; --left) {
    Operation target = drawElement();
    const ValueId source = converted(composer, composer.add(drawElement()), target.type);
    const ValueId other =
        composer.random.oneIn(2)
            ? converted(composer, read(composer, composer.sweeps.back().counter), target.type)
            : drawOperand(composer, target.type);
    target.kind = &kStoreLane;
    target.inputs[1] = drawCombination(composer, {source, other});
    composer.add(target);
  }
}

ValueId digest(Composer& composer, ValueId value) {
  const ValueType type = composer.typeOf(value);
  if (!type.isComposite()) return converted(composer, value, kUint);
  ValueId sum = converted(composer, extract(composer, value, 0), kUint);
  for (std::uint32_t lane = 1; lane < type.lanes; ++lane) {
    sum = compute(composer, spv::OpIAdd, kUint,
                  {compute(composer, spv::OpIMul, kUint, {sum, number(composer, 31)}),
                   converted(composer, extract(composer, value, lane), kUint)});
  }
  return sum;
}

}  // namespace cfgsmith::operations
