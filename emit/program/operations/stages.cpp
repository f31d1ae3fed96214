// What an invocation is in each stage, and what only fragments can do.
//
// The framebuffer is one pixel high. So the helper invocation above or below a pixel has the same
// column, takes the same path and computes the same values.
#include "emit/program/operations/operations.hpp"

namespace cfgsmith::operations {
namespace {

constexpr ValueType kVec4{Scalar::Float, Form::Vector, 4};

Id loadBuiltIn(FunctionWriter& writer, spv::BuiltIn which, ValueType type, const char* name) {
  return writer.compute(spv::OpLoad, type,
                        {writer.shared.builtIn(spv::StorageClassInput, which, type, name)});
}

Id fragCoord(FunctionWriter& writer, std::uint32_t axis) {
  return writer.compute(spv::OpCompositeExtract, kFloat,
                        {loadBuiltIn(writer, spv::BuiltInFragCoord, kVec4, "gl_FragCoord"), axis});
}

Id floatConstant(FunctionWriter& writer, float value) {
  return writer.module.constant(spv::OpConstant, writer.typeOf(kFloat),
                                {static_cast<std::uint32_t>(bitsOf(value))});
}

constexpr OperationKind kInvocation{
    [](const Operation&, Evaluator& evaluator) { return Datum{evaluator.invocation}; },
    [](const Operation&, FunctionWriter& writer) {
      const ShaderStage stage = writer.program.features.stage();
      if (stage == ShaderStage::Vertex) {
        return writer.compute(
            spv::OpBitcast, kUint,
            {loadBuiltIn(writer, spv::BuiltInVertexIndex, kInt, "gl_VertexIndex")});
      }
      if (stage == ShaderStage::Compute) return writer.shared.globalInvocation();
      // A helper invocation may lie past the last pixel.
      const Id column = writer.compute(spv::OpConvertFToU, kUint, {fragCoord(writer, 0)});
      return writer.minimum(column, writer.module.number(writer.program.columns() - 1));
    }};

constexpr OperationKind kInputWord{
    [](const Operation&, Evaluator& evaluator) { return Datum{evaluator.input}; },
    [](const Operation& operation, FunctionWriter& writer) {
      return writer.loadInput(operation.inputs[0], writer.program.inputOffset());
    }};

// Puts a vertex at the centre of its invocation's pixel.
constexpr OperationKind kPlacePoint{
    doesNothing, [](const Operation& operation, FunctionWriter& writer) {
      const float pixel = 2 / static_cast<float>(writer.program.columns());
      const Id column = writer.compute(spv::OpConvertUToF, kFloat, {writer[operation.inputs[0]]});
      const Id offset = writer.compute(spv::OpFMul, kFloat, {column, floatConstant(writer, pixel)});
      const Id x =
          writer.compute(spv::OpFAdd, kFloat, {offset, floatConstant(writer, pixel / 2 - 1)});
      const Id zero = floatConstant(writer, 0);
      const Id one = floatConstant(writer, 1);
      constexpr auto kOutput = spv::StorageClassOutput;
      writer.perform(spv::OpStore,
                     {writer.shared.builtIn(kOutput, spv::BuiltInPosition, kVec4, "gl_Position"),
                      writer.compute(spv::OpCompositeConstruct, kVec4, {x, zero, zero, one})});
      return writer.perform(
          spv::OpStore,
          {writer.shared.builtIn(kOutput, spv::BuiltInPointSize, kFloat, "gl_PointSize"), one});
    }};

void enableDemotion(FunctionWriter& writer) {
  writer.shared.enable(spv::CapabilityDemoteToHelperInvocation);
  if (writer.program.version < kNewestSpirv)
    writer.shared.extend("SPV_EXT_demote_to_helper_invocation");
}

constexpr OperationKind kDemote{[](const Operation&, Evaluator& evaluator) {
                                  evaluator.demoted = true;
                                  return Datum{};
                                },
                                [](const Operation&, FunctionWriter& writer) {
                                  enableDemotion(writer);
                                  return writer.perform(spv::OpDemoteToHelperInvocation, {});
                                }};

// The literal is 1 if the invocation may be demoted, which the built-in does not follow.
constexpr OperationKind kIsHelper{
    [](const Operation&, Evaluator& evaluator) { return Datum{evaluator.demoted ? 1U : 0U}; },
    [](const Operation& operation, FunctionWriter& writer) {
      if (operation.literal == 0)
        return loadBuiltIn(writer, spv::BuiltInHelperInvocation, kBool, "gl_HelperInvocation");
      enableDemotion(writer);
      return writer.compute(spv::OpIsHelperInvocationEXT, kBool, {});
    }};

// The derivative of its first input plus its second times the coordinate, along the axis that is
// its subject. The first must not vary along that axis, so that the result is the second.
constexpr OperationKind kSlope{
    [](const Operation& operation, Evaluator& evaluator) { return evaluator[operation.inputs[1]]; },
    [](const Operation& operation, FunctionWriter& writer) {
      const Id rise = writer.compute(
          spv::OpFMul, kFloat, {fragCoord(writer, operation.subject), writer[operation.inputs[1]]});
      const Id height = writer.compute(spv::OpFAdd, kFloat, {writer[operation.inputs[0]], rise});
      return writer.compute(operation.subject == 0 ? spv::OpDPdx : spv::OpDPdy, kFloat, {height});
    }};

}  // namespace

ValueId invocationIndex(Composer& composer) {
  return composer.inPrologue("invocation", [&] { return composer.add({&kInvocation, kUint}); });
}

ValueId reloadedInputWord(Composer& composer) {
  composer.program.readsInputs = true;
  return composer.add({&kInputWord, kUint, {invocationIndex(composer)}});
}

ValueId inputWord(Composer& composer) {
  return composer.inPrologue("input", [&] { return reloadedInputWord(composer); });
}

void enterStage(Composer& composer) {
  if (composer.functionIndex == 0 && composer.program.features.stage() == ShaderStage::Vertex)
    composer.add({&kPlacePoint, {}, {invocationIndex(composer)}});
}

void drawDemotion(Composer& composer) {
  if (composer.dominators->parent[composer.block] == kNoBlock ||
      !composer.sometimes(Feature::Demote, 6))
    return;
  composer.use(Feature::Demote);
  composer.add({&kDemote});
}

// What these two give differs in a helper invocation, so it must stay out of variables.
void drawHelperTest(Composer& composer) {
  if (composer.plan().silent) return;
  composer.use(Feature::HelperInvocations);
  const bool mayDemote = composer.has(Feature::Demote);
  if (mayDemote) composer.use(Feature::Demote);
  const ValueId isHelper = composer.add({&kIsHelper, kBool, {}, 0, mayDemote ? 1U : 0U});
  composer.shown.push_back(converted(composer, isHelper, kUint));
}

void drawDerivative(Composer& composer) {
  if (composer.plan().silent || !composer.plan().isUniform) return;
  composer.use(Feature::Derivatives);
  const std::uint32_t axis = composer.random.oneIn(4) ? 0 : 1;
  const ValueId level = axis == 0 ? drawLiteral(composer, kFloat) : drawOperand(composer, kFloat);
  const ValueId slope = composer.add(
      {&kSlope, kFloat, {level, numeral(composer, kFloat, composer.random.between(1, 7))}, axis});
  // A device may be a little out either way, so the conversion must not be at a boundary.
  composer.shown.push_back(converted(
      composer,
      compute(composer, spv::OpFAdd, kFloat, {slope, constant(composer, kFloat, bitsOf(0.125F))}),
      kUint));
}

}  // namespace cfgsmith::operations
