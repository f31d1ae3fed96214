#include "emit/program/operations/operations.hpp"

namespace cfgsmith::operations {
namespace {

Id declareConstant(FunctionWriter& writer, ValueType type, std::uint64_t bits) {
  SpirvBuilder& module = writer.module;
  const auto low = static_cast<std::uint32_t>(bits);
  if (type == kUint) return module.number(low);
  const Id typeId = writer.typeOf(type);
  if (type == kBool)
    return module.constant(bits != 0 ? spv::OpConstantTrue : spv::OpConstantFalse, typeId);
  if (type == kLong)
    return module.constant(spv::OpConstant, typeId, {low, static_cast<std::uint32_t>(bits >> 32)});
  if (!type.isComposite()) {
    return module.constant(spv::OpConstant, typeId,
                           {static_cast<std::uint32_t>(signExtended(bits, type.scalar))});
  }
  if (bits == 0) return module.constant(spv::OpConstantNull, typeId);
  Operands parts(type.lanes, declareConstant(writer, type.lane(0), bits));
  if (type == kStruct)
    parts = {parts[0], declareConstant(writer, kInt, bits), declareConstant(writer, kPair, bits)};
  return module.constant(spv::OpConstantComposite, typeId, parts);
}

constexpr OperationKind kConstant{
    [](const Operation& operation, Evaluator&) {
      Datum datum{};
      for (std::uint32_t lane = 0; lane < operation.type.lanes; ++lane)
        datum.setLane(operation.type.scalar, lane, operation.literal);
      return datum;
    },
    [](const Operation& operation, FunctionWriter& writer) {
      return declareConstant(writer, operation.type, operation.literal);
    },
    Role::Constant};

constexpr OperationKind kUndefined{doesNothing,
                                   [](const Operation& operation, FunctionWriter& writer) {
                                     return writer.module.constant(spv::OpUndef,
                                                                   writer.typeOf(operation.type));
                                   },
                                   Role::Constant};

// The subject is its SpecId, and the literal its default.
constexpr OperationKind kSpecConstant{
    [](const Operation& operation, Evaluator& evaluator) {
      return Datum{evaluator.program.specialization[operation.subject]};
    },
    [](const Operation& operation, FunctionWriter& writer) {
      const Id id = writer.module.global(spv::OpSpecConstant, writer.typeOf(kUint),
                                         {static_cast<std::uint32_t>(operation.literal)});
      writer.module.decorate(id, spv::DecorationSpecId,
                             writer.shared.part.specialization + operation.subject);
      return id;
    },
    Role::Constant};

}  // namespace

ValueId constant(Composer& composer, ValueType type, std::uint64_t bits) {
  return composer.add({&kConstant, type, {}, 0, truncated(bits, type.scalar)});
}

ValueId numeral(Composer& composer, ValueType type, std::int64_t value) {
  return constant(composer, type,
                  type.scalar == Scalar::Float ? bitsOf(static_cast<float>(value))
                                               : static_cast<std::uint64_t>(value));
}

bool isLiteral(const Operation& operation) { return operation.kind == &kConstant; }

ValueId undefined(Composer& composer, ValueType type) { return composer.add({&kUndefined, type}); }

ValueId specConstant(Composer& composer, std::uint32_t value, std::uint32_t byDefault) {
  Words& values = composer.program.specialization;
  values.push_back(value);
  composer.use(Feature::SpecConstants);
  return composer.add(
      {&kSpecConstant, kUint, {}, static_cast<std::uint32_t>(values.size() - 1), byDefault});
}

ValueId specExpression(Composer& composer, ValueType type, std::uint32_t value) {
  const std::uint32_t term = composer.random.between(1, 9);
  const auto [op, given] = composer.random.pick(
      std::to_array<std::pair<spv::Op, std::uint32_t>>({{spv::OpIAdd, value - term},
                                                        {spv::OpISub, value + term},
                                                        {spv::OpBitwiseXor, value ^ term}}));
  return computeOnce(composer, op, type,
                     {specConstant(composer, given, given + 1), number(composer, term)});
}

}  // namespace cfgsmith::operations
