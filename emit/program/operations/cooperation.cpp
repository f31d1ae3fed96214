// Operations whose result depends on which invocations run them together.
#include "emit/program/operations/operations.hpp"

namespace cfgsmith::operations {
namespace {

constexpr ValueType kBallotType{Scalar::Uint, Form::Vector, 4};

constexpr OperationKind kLocalIndex{
    [](const Operation&, Evaluator& evaluator) {
      return Datum{evaluator.invocation % evaluator.program.workgroupSize};
    },
    [](const Operation& operation, FunctionWriter& writer) {
      return writer.compute(
          spv::OpUMod, kUint,
          {writer[operation.inputs[0]], writer.module.number(writer.program.workgroupSize)});
    }};

ValueId localIndex(Composer& composer) {
  return composer.inPrologue("local index", [&] {
    return composer.add({&kLocalIndex, kUint, {invocationIndex(composer)}});
  });
}

// Each invocation offers its local index plus the subject.
constexpr OperationKind kExchange{
    [](const Operation& operation, Evaluator& evaluator) {
      return Datum{(evaluator.invocation + 1) % evaluator.program.workgroupSize +
                   operation.subject};
    },
    [](const Operation& operation, FunctionWriter& writer) {
      SpirvBuilder& module = writer.module;
      const Id uint = writer.typeOf(kUint);
      const Id size = module.number(writer.program.workgroupSize);
      const Id offers = writer.shared.once("offered", [&] {
        return writer.shared.variable(spv::StorageClassWorkgroup,
                                      module.type(spv::OpTypeArray, {uint, size}), "offered");
      });
      const auto slot = [&](Id index) {
        return module.compute(spv::OpAccessChain,
                              module.pointerTo(spv::StorageClassWorkgroup, uint), {offers, index});
      };
      const auto barrier = [&] {
        const Id workgroup = module.number(spv::ScopeWorkgroup);
        writer.perform(spv::OpControlBarrier,
                       {workgroup, workgroup,
                        module.number(spv::MemorySemanticsAcquireReleaseMask |
                                      spv::MemorySemanticsWorkgroupMemoryMask)});
      };
      const Id own = writer[operation.inputs[0]];
      const auto ownPlus = [&](std::uint32_t term) {
        return writer.compute(spv::OpIAdd, kUint, {own, module.number(term)});
      };
      writer.perform(spv::OpStore, {slot(own), ownPlus(operation.subject)});
      barrier();
      const Id neighbour = writer.compute(spv::OpUMod, kUint, {ownPlus(1), size});
      const Id received = writer.compute(spv::OpLoad, kUint, {slot(neighbour)});
      barrier();
      return received;
    }};

Id subgroupScope(FunctionWriter& writer) { return writer.module.number(spv::ScopeSubgroup); }

Id reduceOverSubgroup(FunctionWriter& writer, spv::Op op, spv::GroupOperation extent, Id value) {
  writer.shared.enable(spv::CapabilityGroupNonUniformArithmetic);
  return writer.compute(op, kUint, {subgroupScope(writer), extent, value});
}

Id countWhere(FunctionWriter& writer, Id condition) {
  writer.shared.enable(spv::CapabilityGroupNonUniformBallot);
  const Id scope = subgroupScope(writer);
  return writer.compute(
      spv::OpGroupNonUniformBallotBitCount, kUint,
      {scope, spv::GroupOperationReduce,
       writer.compute(spv::OpGroupNonUniformBallot, kBallotType, {scope, condition})});
}

// A bit for each invocation of the workgroup that is in this subgroup. Only ballots use it.
constexpr OperationKind kSubgroupMembers{
    doesNothing, [](const Operation& operation, FunctionWriter& writer) {
      const Id ownBit = writer.compute(spv::OpShiftLeftLogical, kUint,
                                       {writer.module.number(1), writer[operation.inputs[0]]});
      return reduceOverSubgroup(writer, spv::OpGroupNonUniformBitwiseOr, spv::GroupOperationReduce,
                                ownBit);
    }};

// How many more invocations are here than should be: none. Subgroups differ by device, so the
// shader itself narrows the expected ones to its own.
constexpr OperationKind kBallotError{
    doesNothing, [](const Operation& operation, FunctionWriter& writer) {
      const Id present =
          countWhere(writer, writer.module.constant(spv::OpConstantTrue, writer.typeOf(kBool)));
      const Id tangle = writer.loadInput(operation.inputs[0], writer.program.tangleOffset());
      const Id expected = writer.compute(
          spv::OpBitCount, kUint,
          {writer.compute(spv::OpBitwiseAnd, kUint, {tangle, writer[operation.inputs[1]]})});
      return writer.compute(spv::OpISub, kUint, {present, expected});
    }};

// The blocks that this invocation never visits. Only a block's own bit is ever used, and that is 0.
constexpr OperationKind kAbsences{
    doesNothing, [](const Operation& operation, FunctionWriter& writer) {
      return writer.loadInput(operation.inputs[0], writer.program.absenceOffset());
    }};

// A subgroup operation on a word that is 0 in every invocation that visits the block. However the
// invocations reconverge, the result is 0 unless the operation has moved to where others run it.
constexpr OperationKind kPoll{
    doesNothing, [](const Operation& operation, FunctionWriter& writer) {
      const auto op = static_cast<spv::Op>(operation.subject);
      const Id word = writer[operation.inputs[0]];
      const Id zero = writer.module.number(0);
      const auto isSet = [&] { return writer.compute(spv::OpINotEqual, kBool, {word, zero}); };
      const auto vote = [&](Id operand, Id ifTrue, Id ifFalse) {
        writer.shared.enable(spv::CapabilityGroupNonUniformVote);
        const Id result = writer.compute(op, kBool, {subgroupScope(writer), operand});
        return writer.compute(spv::OpSelect, kUint, {result, ifTrue, ifFalse});
      };
      switch (op) {
        case spv::OpGroupNonUniformAny: return vote(isSet(), writer.module.number(1), zero);
        case spv::OpGroupNonUniformAllEqual: return vote(word, zero, writer.module.number(1));
        case spv::OpGroupNonUniformBallot: return countWhere(writer, isSet());
        case spv::OpGroupNonUniformBroadcastFirst:
          writer.shared.enable(spv::CapabilityGroupNonUniformBallot);
          return writer.compute(op, kUint, {subgroupScope(writer), word});
        default:
          return reduceOverSubgroup(writer, op, static_cast<spv::GroupOperation>(operation.literal),
                                    word);
      }
    }};

}  // namespace

ValueId exchange(Composer& composer) {
  composer.use(Feature::Barriers);
  return composer.add({&kExchange, kUint, {localIndex(composer)}, composer.code()});
}

void drawBallot(Composer& composer) {
  if (composer.plan().silent || !composer.plan().hasCertainTangle) return;
  composer.use(Feature::Ballots);
  const ValueId members = composer.inPrologue(
      "subgroup", [&] { return composer.add({&kSubgroupMembers, kUint, {localIndex(composer)}}); });
  composer.shown.push_back(composer.add({&kBallotError, kUint, {composer.position, members}}));
}

void drawSubgroupOperation(Composer& composer) {
  using enum spv::Op;
  // In a helper invocation the result is undefined, so there it must stay out of variables.
  const bool onlyShows = composer.program.features.stage() == ShaderStage::Fragment;
  if (onlyShows && composer.plan().silent) return;
  composer.use(Feature::SubgroupOperations);
  const ValueId absences = composer.inPrologue(
      "absences", [&] { return composer.add({&kAbsences, kUint, {invocationIndex(composer)}}); });
  const ValueId shifted = compute(composer, OpShiftRightLogical, kUint,
                                  {absences, number(composer, absenceBit(composer.code()))});
  const spv::Op op = composer.random.pick(
      std::array{OpGroupNonUniformAny, OpGroupNonUniformAllEqual, OpGroupNonUniformBallot,
                 OpGroupNonUniformBroadcastFirst, OpGroupNonUniformIAdd, OpGroupNonUniformUMax,
                 OpGroupNonUniformBitwiseOr});
  const spv::GroupOperation extent = composer.random.pick(
      std::array{spv::GroupOperationReduce, spv::GroupOperationReduce,
                 spv::GroupOperationInclusiveScan, spv::GroupOperationExclusiveScan});
  const ValueId result = composer.add({&kPoll, kUint, {masked(composer, shifted, 1)}, op, extent});
  onlyShows ? composer.shown.push_back(result) : keep(composer, result);
}

}  // namespace cfgsmith::operations
