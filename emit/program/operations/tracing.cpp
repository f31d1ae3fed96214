#include "emit/program/operations/tracing.hpp"

#include "emit/program/operations/operations.hpp"

namespace cfgsmith::operations {
namespace {

constexpr OperationKind kRowStart{
    [](const Operation&, Evaluator& evaluator) {
      return Datum{evaluator.invocation * evaluator.program.stride};
    },
    [](const Operation& operation, FunctionWriter& writer) {
      return writer.compute(
          spv::OpIMul, kUint,
          {writer[operation.inputs[0]], writer.module.number(writer.program.stride)});
    }};

// No right path gets that far, so the evaluator has no use for it.
constexpr OperationKind kRowEnd{
    doesNothing, [](const Operation& operation, FunctionWriter& writer) {
      const Id last = writer.compute(
          spv::OpIAdd, kUint,
          {writer[operation.inputs[0]], writer.module.number(writer.program.stride - 1)});
      writer.module.name(last, "last_position");
      return last;
    }};

// Writes the code that is its subject, and any word to show, at a position. Gives the next one.
constexpr OperationKind kRecord{
    [](const Operation& operation, Evaluator& evaluator) {
      const std::uint32_t position = evaluator[operation.inputs[0]].word();
      evaluator.visit(position,
                      (evaluator[operation.inputs[1]].word() << kCodeBits) + operation.subject);
      return Datum{position + 1};
    },
    [](const Operation& operation, FunctionWriter& writer) {
      const auto [position, shown, last, fourth] = operation.inputs;
      Id word = writer.module.number(operation.subject);
      if (shown != kNoValue) {
        const Id above = writer.compute(spv::OpShiftLeftLogical, kUint,
                                        {writer[shown], writer.module.number(kCodeBits)});
        word = writer.compute(spv::OpIAdd, kUint, {above, word});
      }
      writer.perform(spv::OpStore, {writer.shared.traceElement(writer[position]), word});
      const Id next =
          writer.compute(spv::OpIAdd, kUint, {writer[position], writer.module.number(1)});
      return writer.minimum(next, writer[last]);
    }};

// The word at a position of the input. A second input tells the planner where the data leads.
constexpr OperationKind kDecision{
    [](const Operation& operation, Evaluator& evaluator) {
      return Datum{evaluator.decision(evaluator[operation.inputs[0]].word(), operation.inputs[1])};
    },
    [](const Operation& operation, FunctionWriter& writer) {
      return writer.loadInput(operation.inputs[0], 0);
    }};

// A visit that stores nothing.
constexpr OperationKind kPassSilently{[](const Operation& operation, Evaluator& evaluator) {
                                        evaluator.visit(evaluator[operation.inputs[0]].word(),
                                                        std::nullopt);
                                        return Datum{};
                                      },
                                      [](const Operation&, FunctionWriter&) -> Id { return 0; }};

constexpr OperationKind kParameter{
    [](const Operation& operation, Evaluator& evaluator) {
      const auto& given = evaluator.arguments;
      return Datum{operation.subject < given.size() ? given[operation.subject] : 0};
    },
    [](const Operation& operation, FunctionWriter& writer) {
      return writer.parameters[operation.subject];
    }};

// The subject is the callee. With a fourth input, the literal is the variable that it points to.
// The callee has no other way to that variable, so a copy in and out is the same as a pointer.
constexpr OperationKind kCall{
    [](const Operation& operation, Evaluator& evaluator) {
      for (std::size_t index = 0; index < evaluator.arguments.size(); ++index)
        evaluator.arguments[index] = evaluator[operation.inputs[index]].word();
      const auto received = evaluator.program.functions[operation.subject].outParameter;
      if (received)
        evaluator.variables[*received].datum = evaluator.variables[operation.literal].datum;
      const Datum result = evaluator.call(operation.subject);
      if (received)
        evaluator.variables[operation.literal].datum = evaluator.variables[*received].datum;
      return result;
    },
    [](const Operation& operation, FunctionWriter& writer) {
      return writer.onInputs(spv::OpFunctionCall, operation,
                             {writer.shared.firstFunction + operation.subject});
    }};

// For each rotation, which of x, y and z they come from.
constexpr std::array<std::array<std::uint32_t, 3>, 4> kRotations{
    {{0, 1, 2}, {1, 0, 2}, {1, 2, 0}, {0, 2, 1}}};

}  // namespace

ValueId parameter(Composer& composer, std::uint32_t index) {
  return composer.add({&kParameter, kUint, {}, index});
}

Tracer::Tracer(Composer& composer)
    : composer_(composer),
      hasValues_(composer.has(Feature::Values) || composer.program.functions.size() > 1) {
  const Graph& graph = composer.function().graph;
  const bool isEntryPoint = composer.functionIndex == 0;
  const ValueId x = isEntryPoint ? invocationIndex(composer) : parameter(composer, 1);
  const bool isHashed = composer.program.isHashed();
  const ValueId first = !isEntryPoint ? parameter(composer, 0)
                        : isHashed    ? allDecisionBits(composer)
                                      : composer.add({&kRowStart, kUint, {x}});
  if (isHashed) {
    bits_.emplace(composer);
    endsLoop_.resize(graph.size());
    for (const Block& block : graph.blocks) {
      if (block.kind == Kind::Loop) endsLoop_[block.merge] = true;
    }
    hash_ = isEntryPoint ? number(composer, 1) : parameter(composer, 2);
  } else {
    lastPosition_ =
        isEntryPoint ? composer.add({&kRowEnd, kUint, {first}}) : parameter(composer, 2);
  }
  const Home home = composer.has(Feature::Phi)                           ? Home::DensePhis
                    : composer.has(Feature::BufferState) && isEntryPoint ? Home::Cell
                                                                         : Home::Local;
  const auto add = [&](const char* name, ValueId value) {
    TestVariable variable{name, kUint, home};
    if (home == Home::Cell) variable.address = cellPointer(composer, composer.cellsNamed(name));
    const VariableId id = addVariable(composer, std::move(variable));
    write(composer, id, value);
    return id;
  };
  if (isHashed) hashVariable_ = add("hash", hash_);
  position_ = add("position", first);
  if (!hasValues_) return;
  add("x", x);
  add("y", number(composer, 7));
  add("z", number(composer, 11));

  xIn_.resize(graph.size());
  afterLoop_.assign(graph.size(), kNoBlock);
  for (const BlockId id : composer.dominators->order) {
    // A value from the header is then live across each of the loop's exits.
    auto random = composer.recipe.sometimes(composer.functionIndex, id, Feature::DominatingUses, 1);
    if (graph[id].kind == Kind::Loop && composer.dominators->parent[graph[id].merge] != kNoBlock &&
        random && random->oneIn(2))
      afterLoop_[graph[id].merge] = id;
  }
}

void Tracer::startBlock() {
  composer_.position = read(composer_, position_);
  if (bits_) {
    bits_->startBlock();
    hash_ = read(composer_, hashVariable_);
  }
  if (hasValues_) updateValues();
}

BlockId Tracer::drawReusedDominator() const {
  const BlockId id = composer_.block;
  auto random = composer_.sometimes(Feature::DominatingUses, 2);
  if (afterLoop_[id] != kNoBlock || !random) return afterLoop_[id];
  const std::vector<BlockId>& parent = composer_.dominators->parent;
  BlockId above = parent[id];
  while (above != kNoBlock && parent[above] != kNoBlock && random->oneIn(2)) above = parent[above];
  return above;
}

void Tracer::updateValues() {
  std::array<std::uint32_t, 3> from = kRotations[0];
  if (auto random = composer_.sometimes(Feature::Rotation, 2)) from = random->pick(kRotations);
  if (from != kRotations[0]) composer_.use(Feature::Rotation);
  std::array<ValueId, 3> values{};
  for (std::uint32_t which = 0; which < 3; ++which)
    values[which] = read(composer_, position_ + 1 + from[which]);
  const ValueId xBefore = from[0] == 0 ? values[0] : kNoValue;
  const auto addToX = [&](ValueId term) {
    values[0] = compute(composer_, spv::OpIAdd, kUint, {values[0], term});
  };
  if (!composer_.sometimes(Feature::Values, composer_.plan().silent ? 2 : 4)) {
    values[0] = compute(composer_, spv::OpIMul, kUint,
                        {values[0], number(composer_, 2 * composer_.code() + 3)});
    addToX(values[1]);
  }
  if (const BlockId reused = drawReusedDominator(); reused != kNoBlock) {
    composer_.use(Feature::DominatingUses);
    addToX(xIn_[reused]);
  }
  // In lockstep any block may have a barrier, so fewer of them get one.
  auto random = composer_.sometimes(Feature::Barriers, 1);
  if (composer_.plan().isUniform && random &&
      random->percent(composer_.has(Feature::Lockstep) ? 33 : 75))
    addToX(exchange(composer_));
  x_ = xIn_[composer_.block] = values[0];
  for (std::uint32_t which = 0; which < 3; ++which) {
    if (which == 0 ? x_ != xBefore : from[which] != which)
      write(composer_, position_ + 1 + which, values[which]);
  }
}

void Tracer::mixIn(spv::Op op, ValueId word) {
  hash_ = compute(composer_, op, kUint, {hash_, word});
}

// Within one trip round a loop, which blocks ran also tells their order, so a sum will do. A factor
// must be odd, or bits would be lost. The sum breaks after a loop, since a compiler that folds it
// across the exit reads the loop's value after it, and some drivers get every such test wrong.
void Tracer::markHash() {
  const auto mark = static_cast<std::uint32_t>(Random(composer_.code()).next());
  const BlockId id = composer_.block;
  if (composer_.function().graph[id].kind == Kind::Loop || !composer_.plan().callees.empty())
    return mixIn(spv::OpIMul, number(composer_, mark | 3));
  mixIn(endsLoop_[id] ? spv::OpBitwiseXor : spv::OpIAdd, number(composer_, mark));
}

void Tracer::record() {
  ValueId shown = x_;
  const auto show = [&](ValueId word) {
    shown = shown == kNoValue ? word : compute(composer_, spv::OpIAdd, kUint, {shown, word});
  };
  std::ranges::for_each(composer_.shown, show);
  composer_.shown.clear();
  recordedAt_ = composer_.position;
  if (!bits_) {
    composer_.position =
        composer_.add({&kRecord, kUint, {recordedAt_, shown, lastPosition_}, composer_.code()});
    return;
  }
  composer_.add({&kPassSilently, {}, {recordedAt_}});
  if (shown != kNoValue) mixIn(spv::OpIAdd, shown);
  markHash();
}

void Tracer::call(std::uint32_t callee) {
  const bool isHashed = bits_.has_value();
  if (isHashed) bits_->dropUsed();
  Operation call{&kCall,
                 isHashed ? kTriple : kPair,
                 {composer_.position, x_, isHashed ? hash_ : lastPosition_},
                 callee};
  if (const auto passed = variableNamed(composer_, kPassed)) {
    call.inputs[3] = composer_.program.variables[*passed].address;
    call.literal = *passed;
  }
  const ValueId result = composer_.add(call);
  composer_.position = extract(composer_, result, 0);
  write(composer_, position_ + 1, x_ = extract(composer_, result, 1));
  if (isHashed) hash_ = extract(composer_, result, 2);
}

void Tracer::recordAndCall() {
  const BlockPlan& plan = composer_.plan();
  const ValueId before = composer_.position;
  if (plan.silent) {
    composer_.use(composer_.has(Feature::SilentBlocks) && !plan.isBare ? Feature::SilentBlocks
                                                                       : Feature::RegularLoops);
    composer_.shown.clear();
    composer_.add({&kPassSilently, {}, {composer_.position}});
  } else {
    record();
    for (const std::uint32_t callee : plan.callees) {
      call(callee);
      record();
    }
    if (bits_) write(composer_, hashVariable_, hash_);
  }
  if (bits_) bits_->endBlock();
  if (composer_.position != before) write(composer_, position_, composer_.position);
}

ValueId Tracer::decision(ValueId data) const {
  return bits_ ? bits_->decision(data) : composer_.add({&kDecision, kUint, {recordedAt_, data}});
}

void Tracer::leave() {
  constexpr std::uint32_t kFactor = 0x01000193;
  for (const ValueId result : std::exchange(composer_.shown, {})) {
    mixIn(spv::OpIMul, number(composer_, kFactor));
    mixIn(spv::OpIAdd, result);
  }
  if (composer_.plan().ending != Ending::Return) return;
  if (composer_.functionIndex == 0) {
    composer_.body().operand = hash_;
    return;
  }
  if (bits_) bits_->dropUsed();
  composer_.body().operand =
      construct(composer_, bits_ ? kTriple : kPair, {composer_.position, x_, hash_});
}

}  // namespace cfgsmith::operations
