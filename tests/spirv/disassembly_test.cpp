#include <spirv-tools/libspirv.hpp>

#include "emit/test.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {

namespace {

// Every way of spelling an operand, as it must be written. It need only parse.
constexpr std::string_view kEverySpelling = R"(OpCapability GroupNonUniformArithmetic
OpExtension "SPV_KHR_non_semantic_info"
%1 = OpExtInstImport "GLSL.std.450"
%2 = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
%3 = OpExtInstImport "NonSemantic.Other"
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %main "main" %_7
OpExecutionMode %main LocalSize 1 2 3
OpExecutionMode %main !6023 ; MaximallyReconvergesKHR
%6 = OpString "a \"b\" \\ ; c
d"
OpSource GLSL 450 %6 ""
OpName %main "main"
OpName %_7 "7"
OpName %main_7 "main"
OpName %f1_b2 "f1.b2"
OpDecorate %_7 BuiltIn VertexIndex
OpDecorate %_7 RelaxedPrecision
OpDecorate %_7 LinkageAttributes "name" !1
%void = OpTypeVoid
%uint = OpTypeInt 32 0
%short = OpTypeInt 16 1
%long = OpTypeInt 64 1
%ulong = OpTypeInt 64 0
%float = OpTypeFloat 32
%float16 = OpTypeFloat 16
%v2float = OpTypeVector %float 2
%_ptr_Private_v2float = OpTypePointer Private %v2float
%18 = OpTypeImage %uint 2D 0 0 0 2 R32ui
%uint_4294967295 = OpConstant %uint 4294967295
%short_n32768 = OpConstant %short -32768
%long_n9223372036854775808 = OpConstant %long -9223372036854775808
%ulong_18446744073709551615 = OpConstant %ulong 18446744073709551615
%float_n0_1 = OpConstant %float -0.1
%float_3_4028235e_38 = OpConstant %float 3.4028235e+38
%float_inf = OpConstant %float !2139095040
%float_n0 = OpConstant %float !2147483648
%27 = OpConstant %float16 !15360
%28 = OpSpecConstantOp %uint IAdd %uint_4294967295 %uint_4294967295
%29 = OpSpecConstantOp %float CompositeExtract %28 1
%30 = OpExtInst %void %2 DebugSource %6
%31 = OpExtInst %void %3 !9 %6
%main = OpFunction %void DontInline|Pure %32
%f1_b2 = OpLabel
OpLine %6 1 2
%main_7 = OpLoad %uint %_7 Volatile|Aligned 4
%33 = OpExtInst %uint %1 UMin %28 %28
%34 = OpAtomicIAdd %uint %_7 %28 %28 %33
%35 = OpGroupNonUniformIAdd %uint %28 ExclusiveScan %34
%36 = OpImageRead %uint %35 %34 Sample %33
OpLoopMerge %f1_b2 %f1_b2 Unroll|DependencyLength 3
OpSelectionMerge %f1_b2 None
OpSwitch %long_n9223372036854775808 %f1_b2 -4294967296 %f1_b2 5 %f1_b2
OpFunctionEnd
)";

// The library's text, with numbers for names, makes ids count up in order of appearance.
Words withIdsInOrder(const Words& module) {
  std::string text;
  REQUIRE(
      spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6)
          .Disassemble(withoutReconvergenceMode(module), &text, SPV_BINARY_TO_TEXT_OPTION_NONE));
  return assemble(text, versionOf(module));
}

Words moduleWithAnyFeatures(Random& random) {
  const Features features = Features::Bits(random.next());
  return makeTest(makeProgram(Recipe::of(clearlyValidGraph(10, random), features, {random.below(7)},
                                         random.next())))
      .module;
}

}  // namespace

TEST_CASE("Operands are spelled by name where they can be, and otherwise as words", "[spirv]") {
  const std::string text = disassemble(assemble(kEverySpelling, {3}));
  CHECK(text.starts_with("; SPIR-V\n; Version: 1.3\n"));
  CHECK(text.substr(text.find("OpCapability")) == kEverySpelling);
}

TEST_CASE("The assembly of any test gives its module back", "[spirv]") {
  Random random(61);
  for (int round = 0; round < 200; ++round) {
    const Words module = moduleWithAnyFeatures(random);
    const std::string text = disassemble(module);
    INFO(text);
    const Words back = assemble(text, versionOf(module));
    REQUIRE(back.size() == module.size());
    REQUIRE(withoutReconvergenceMode(back) == withIdsInOrder(module));
  }
}

TEST_CASE("A damaged module is refused or disassembled", "[spirv][fuzz]") {
  Random random(62);
  const Words whole = assemble(kEverySpelling, {3});
  int refused = 0;
  for (int round = 0; round < 2000; ++round) {
    Words module = whole;
    module[random.below(module.size())] ^= 1U << random.below(32);
    refused += errorFrom([&] { disassemble(module); }).empty() ? 0 : 1;
  }
  CHECK((refused > 200 && refused < 2000));
}

TEST_CASE("The newest assembler reads our assembly as the linked one does",
          "[spirv][CFGSMITH_NEW_SPIRV_VAL]") {
  const std::filesystem::path validator = optionalSetting("CFGSMITH_NEW_SPIRV_VAL").value();
  const ScratchFolder folder;
  Random random(63);
  for (int round = 0; round < 40; ++round) {
    const std::string text =
        round == 0 ? std::string(kEverySpelling) : disassemble(moduleWithAnyFeatures(random));
    writeFile(folder / "text", text);
    const CommandResult result =
        shell(folder, (validator.parent_path() / "spirv-as").string() + " text -o module");
    INFO(text << result.err);
    REQUIRE(result.status == 0);
    const Words theirs = moduleFromBytes(readFile(folder / "module"));
    const Words ours = assemble(text, {});
    REQUIRE(std::ranges::equal(std::span(theirs).subspan(kHeaderWords),
                               std::span(ours).subspan(kHeaderWords)));
  }
}

}  // namespace cfgsmith::test
