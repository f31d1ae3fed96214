// Line and debug information, which must change nothing.
#include <fmt/core.h>
#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#include "emit/program/operations/operations.hpp"

namespace cfgsmith::operations {
namespace {

using DebugInstruction = NonSemanticShaderDebugInfo100Instructions;

constexpr std::uint32_t kLastLine = 9;

Id textId(FunctionWriter& writer, const std::string& text) {
  return writer.shared.once("text " + text, [&] {
    const Id id = writer.module.fresh();
    writer.module.add(SpirvBuilder::Strings, spv::OpString, {id}, text);
    return id;
  });
}

Id fileName(FunctionWriter& writer) { return textId(writer, "test.glsl"); }

// Writes NonSemantic.Shader.DebugInfo.100. Every entity is declared on first use.
class DebugWriter {
 public:
  explicit DebugWriter(FunctionWriter& writer) : writer_(writer), module_(writer.module) {}

  Id inFunction(DebugInstruction instruction, const Operands& operands) {
    return module_.compute(spv::OpExtInst, voidType(), withSet(instruction, operands));
  }

  // Without a text, spirv-val 2026.4 crashes in place of reporting any error on such a line.
  Id source() {
    const Id text = textId(writer_, std::string(kLastLine, '\n'));
    return global(NonSemanticShaderDebugInfo100DebugSource, {fileName(writer_), text});
  }
  Id emptyExpression() { return global(NonSemanticShaderDebugInfo100DebugExpression, {}); }

  Id function() {
    const Id unit = global(NonSemanticShaderDebugInfo100DebugCompilationUnit,
                           {number(1), number(4), source(), number(spv::SourceLanguageGLSL)});
    const Id type = global(NonSemanticShaderDebugInfo100DebugTypeFunction, {number(0), voidType()});
    const Id name = textId(writer_, nameOfFunction(writer_.index));
    return global(NonSemanticShaderDebugInfo100DebugFunction,
                  {name, type, source(), number(1), number(0), unit, name, number(0), number(1)});
  }

  Id lexicalBlock(std::uint32_t line) {
    return global(NonSemanticShaderDebugInfo100DebugLexicalBlock,
                  {source(), number(line), number(0), function()});
  }

  Id local(const TestVariable& variable) {
    const Scalar scalar = variable.type.scalar;
    const auto [name, encoding] =
        scalar == Scalar::Bool    ? std::pair("bool", NonSemanticShaderDebugInfo100Boolean)
        : scalar == Scalar::Float ? std::pair("float", NonSemanticShaderDebugInfo100Float)
        : isSigned(scalar)        ? std::pair("int", NonSemanticShaderDebugInfo100Signed)
                                  : std::pair("uint", NonSemanticShaderDebugInfo100Unsigned);
    const Id type =
        global(NonSemanticShaderDebugInfo100DebugTypeBasic,
               {textId(writer_, name), number(widthOf(scalar)), number(encoding), number(0)});
    return global(NonSemanticShaderDebugInfo100DebugLocalVariable,
                  {textId(writer_, variable.name), type, source(), number(1), number(0), function(),
                   number(NonSemanticShaderDebugInfo100FlagIsLocal)});
  }

 private:
  Id number(std::uint32_t value) { return module_.number(value); }
  Id voidType() { return module_.type(spv::OpTypeVoid); }

  Operands withSet(DebugInstruction instruction, const Operands& operands) {
    const Id set = writer_.shared.once("debug information", [&] {
      if (writer_.program.version < kNewestSpirv)
        writer_.shared.extend("SPV_KHR_non_semantic_info");
      return writer_.shared.import("NonSemantic.Shader.DebugInfo.100");
    });
    Operands all{set, instruction};
    all.insert(all.end(), operands.begin(), operands.end());
    return all;
  }

  Id global(DebugInstruction instruction, const Operands& operands) {
    return module_.constant(spv::OpExtInst, voidType(), withSet(instruction, operands));
  }

  FunctionWriter& writer_;
  SpirvBuilder& module_;
};

// The subject of these two is the line, or 0 for none.
constexpr OperationKind kLine{
    doesNothing,
    [](const Operation& operation, FunctionWriter& writer) {
      return operation.subject == 0
                 ? writer.perform(spv::OpNoLine, {})
                 : writer.perform(spv::OpLine, {fileName(writer), operation.subject, 0});
    },
    Role::Annotation};

constexpr OperationKind kScope{
    doesNothing, [](const Operation& operation, FunctionWriter& writer) {
      DebugWriter debug(writer);
      if (operation.subject == 0)
        return debug.inFunction(NonSemanticShaderDebugInfo100DebugNoScope, {});
      debug.inFunction(NonSemanticShaderDebugInfo100DebugScope,
                       {debug.lexicalBlock(operation.subject)});
      const Id line = writer.module.number(operation.subject);
      const Id column = writer.module.number(0);
      return debug.inFunction(NonSemanticShaderDebugInfo100DebugLine,
                              {debug.source(), line, line, column, column});
    }};

constexpr OperationKind kDefinition{
    doesNothing, [](const Operation&, FunctionWriter& writer) {
      DebugWriter debug(writer);
      debug.inFunction(NonSemanticShaderDebugInfo100DebugScope, {debug.function()});
      return debug.inFunction(NonSemanticShaderDebugInfo100DebugFunctionDefinition,
                              {debug.function(), writer.shared.firstFunction + writer.index});
    }};

// Ties the variable that is its subject to its address, or to a value if it lives in phis.
constexpr OperationKind kDescription{
    doesNothing, [](const Operation& operation, FunctionWriter& writer) {
      DebugWriter debug(writer);
      const TestVariable& variable = writer.program.variables[operation.subject];
      return debug.inFunction(
          variable.isInPhis() ? NonSemanticShaderDebugInfo100DebugValue
                              : NonSemanticShaderDebugInfo100DebugDeclare,
          {debug.local(variable), writer[operation.inputs[0]], debug.emptyExpression()});
    }};

}  // namespace

void describeFunction(Composer& composer) {
  if (!composer.has(Feature::DebugInfo)) return;
  composer.use(Feature::DebugInfo);
  composer.add({&kDefinition});
  const std::vector<TestVariable>& variables = composer.program.variables;
  for (VariableId id = 0; id < variables.size(); ++id) {
    const TestVariable& variable = variables[id];
    if (variable.function == composer.functionIndex && variable.type.form == Form::Scalar &&
        (variable.home == Home::Local || variable.home == Home::Parameter))
      composer.add({&kDescription, {}, {variable.address}, id});
  }
}

void markSource(Composer& composer, std::uint32_t place) {
  for (const auto& [feature, kind] :
       {std::pair(Feature::DebugLines, &kLine), std::pair(Feature::DebugInfo, &kScope)}) {
    if (!composer.has(feature)) continue;
    Random random(composer.sometimes(feature, 1)->next(), place);
    if (random.oneIn(3)) continue;
    composer.use(feature);
    composer.add({kind, {}, {}, random.oneIn(8) ? 0 : 2 + composer.block % (kLastLine - 1)});
  }
}

void describeValue(Composer& composer, VariableId variable, ValueId value) {
  if (composer.has(Feature::DebugInfo) && composer.program.variables[variable].isInPhis())
    composer.add({&kDescription, {}, {value}, variable});
}

}  // namespace cfgsmith::operations
