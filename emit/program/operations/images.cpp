// Reads and writes of an invocation's own column of the storage image.
#include "emit/program/operations/operations.hpp"

namespace cfgsmith::operations {
namespace {

constexpr ValueType kTexel{Scalar::Uint, Form::Vector, 4};

Id loadImage(FunctionWriter& writer) {
  constexpr std::uint32_t kStorageImage = 2;
  constexpr std::uint32_t kImageBinding = 2;
  const Id type = writer.module.type(spv::OpTypeImage, {writer.typeOf(kUint), spv::Dim2D, 0, 0, 0,
                                                        kStorageImage, spv::ImageFormatR32ui});
  const Id variable = writer.shared.once("image", [&] {
    const Id id =
        writer.shared.resource(spv::StorageClassUniformConstant, type, "image", kImageBinding);
    writer.module.decorate(id, spv::DecorationCoherent);
    return id;
  });
  return writer.module.compute(spv::OpLoad, type, {variable});
}

// The first input of both is a column and a row.
constexpr OperationKind kReadTexel{
    [](const Operation& operation, Evaluator& evaluator) {
      return Datum{evaluator.texels[evaluator[operation.inputs[0]].words[1]], 0, 0, 1};
    },
    [](const Operation& operation, FunctionWriter& writer) {
      return writer.onInputs(spv::OpImageRead, operation, {loadImage(writer)});
    }};

constexpr OperationKind kWriteTexel{
    [](const Operation& operation, Evaluator& evaluator) {
      evaluator.texels[evaluator[operation.inputs[0]].words[1]] =
          evaluator[operation.inputs[1]].word();
      return Datum{};
    },
    [](const Operation& operation, FunctionWriter& writer) {
      return writer.perform(spv::OpImageWrite, {loadImage(writer), writer[operation.inputs[0]],
                                                writer[operation.inputs[1]]});
    }};

ValueId texelAt(Composer& composer, ValueId row) {
  composer.use(Feature::Images);
  return construct(
      composer, {Scalar::Int, Form::Vector, 2},
      {converted(composer, invocationIndex(composer), kInt), converted(composer, row, kInt)});
}

ValueId readTexel(Composer& composer, ValueId place) {
  return extract(composer, composer.add({&kReadTexel, kTexel, {place}}), 0);
}

}  // namespace

void drawImageAccess(Composer& composer) {
  const ValueId place = texelAt(composer, composer.random.oneIn(2)
                                              ? drawIndex(composer, kImageRows)
                                              : numeral(composer, kInt, composer.random.below(2)));
  if (composer.random.oneIn(2)) return keep(composer, readTexel(composer, place));
  const ValueId word =
      composer.random.oneIn(2)
          ? drawExpression(composer, kUint)
          : drawCombination(composer, {readTexel(composer, place), drawLiteral(composer, kUint)});
  composer.add({&kWriteTexel, {}, {place, construct(composer, kTexel, {word, word, word, word})}});
}

ValueId imageDigest(Composer& composer) {
  static_assert(kImageRows == kTexel.lanes);
  Arguments rows{};
  for (std::uint32_t row = 0; row < kImageRows; ++row)
    rows[row] = readTexel(composer, texelAt(composer, numeral(composer, kInt, row)));
  return digest(composer, construct(composer, kTexel, rows));
}

}  // namespace cfgsmith::operations
