#include <fmt/format.h>

#include "emit/test.hpp"
#include "harness/oracle/output_verdict.hpp"
#include "spirv/opcodes.hpp"
#include "tests/emit/recipes.hpp"

namespace cfgsmith::test {
namespace {

// Two invocations, each with its index in %i, its own word at %own, and word 0 at %first.
Test testWithBody(std::string_view body) {
  Test test;
  test.module = assemble(fmt::format(R"(
    OpCapability Shader  OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %index  OpExecutionMode %main LocalSize 2 1 1
    OpDecorate %index BuiltIn LocalInvocationIndex
    OpDecorate %words ArrayStride 4  OpDecorate %block BufferBlock  OpMemberDecorate %block 0 Offset 0
    OpDecorate %buffer DescriptorSet 0  OpDecorate %buffer Binding 1
    %void = OpTypeVoid  %fn = OpTypeFunction %void  %bool = OpTypeBool  %uint = OpTypeInt 32 0
    %float = OpTypeFloat 32  %words = OpTypeRuntimeArray %uint  %block = OpTypeStruct %words
    %toBlock = OpTypePointer Uniform %block  %toWord = OpTypePointer Uniform %uint
    %toInput = OpTypePointer Input %uint  %toLocal = OpTypePointer Function %uint
    %buffer = OpVariable %toBlock Uniform  %index = OpVariable %toInput Input
    %u0 = OpConstant %uint 0  %u1 = OpConstant %uint 1  %u2 = OpConstant %uint 2
    %u5 = OpConstant %uint 5  %u72 = OpConstant %uint 72  %undef = OpUndef %uint
    %true = OpConstantTrue %bool  %f3 = OpConstant %float 3  %tenth = OpConstant %float 0.1
    %main = OpFunction %void None %fn  %entry = OpLabel  %local = OpVariable %toLocal Function
    %i = OpLoad %uint %index  %own = OpAccessChain %toWord %buffer %u0 %i
    %first = OpAccessChain %toWord %buffer %u0 %u0
    {} OpReturn OpFunctionEnd)",
                                     body),
                         {});
  test.invocations = test.workgroupSize = 2;
  test.expected = {0, 0};
  REQUIRE_FALSE(validationError(test.module));
  return test;
}

std::string flawOf(std::string_view body) {
  const Audit run = auditOf(testWithBody(body));
  const auto* misbehaviour = std::get_if<Misbehaviour>(&run.result);
  return misbehaviour == nullptr ? "none" : misbehaviour->how;
}

}  // namespace

TEST_CASE("An audit sees races that give one result in every order of whole invocations",
          "[spirv]") {
  CHECK(flawOf("OpStore %own %u5") == "none");
  CHECK(flawOf("OpStore %first %u5") == "its invocations race");
  CHECK(flawOf("%x = OpLoad %uint %first  %y = OpIAdd %uint %x %u1  OpStore %first %y") ==
        "its invocations race");
  CHECK(flawOf("%x = OpAtomicIAdd %uint %first %u1 %u0 %u5") == "none");
  CHECK(flawOf("OpStore %own %u5  %x = OpLoad %uint %first") == "its invocations race");
  CHECK(flawOf("OpStore %own %u5  OpControlBarrier %u2 %u2 %u72  %x = OpLoad %uint %first") ==
        "none");
}

TEST_CASE("An audit follows undefined and rounded values to where they matter", "[spirv]") {
  const std::string stores = "it stores an undefined value";
  const std::string rounds = "its result depends on how a device treats floats";
  const std::string keep = "  %x = OpBitcast %uint %f  OpStore %own %x";
  CHECK(flawOf("%d = OpBitcast %float %u5  %f = OpFAdd %float %d %d" + keep) == rounds);
  CHECK(flawOf("%z = OpBitcast %float %u0  %f = OpFNegate %float %z" + keep) == rounds);
  CHECK(flawOf("%z = OpBitcast %float %u0  %n = OpFNegate %float %z  %f = OpFAdd %float %n %f3" +
               keep) == "none");
  CHECK(flawOf("%n = OpSNegate %uint %u5  %x = OpSMod %uint %n %u2  OpStore %own %x") == stores);
  CHECK(flawOf("%x = OpSMod %uint %u5 %u2  OpStore %own %x") == "none");
  // No value that the interpreter might pick for it is 5.
  CHECK(flawOf("%x = OpLoad %uint %local  %c = OpIEqual %bool %x %u5  %y = OpSelect %uint %c %u1 "
               "%u2  OpStore %own %y") == stores);
  CHECK(
      flawOf(
          "%c = OpIEqual %bool %undef %u5  OpSelectionMerge %b None  OpBranchConditional %c %a %b "
          "%a = OpLabel  OpBranch %b  %b = OpLabel") == "it branches on an undefined value");
  CHECK(flawOf("%x = OpSelect %uint %true %u1 %undef  OpStore %local %undef  OpStore %own %x") ==
        "none");
  const std::string divides = "a division is by zero, or overflows";
  CHECK(flawOf("%x = OpUDiv %uint %u5 %u0") == divides);
  CHECK(flawOf("%x = OpUMod %uint %u5 %undef") == divides);
  CHECK(flawOf("%m = OpNot %uint %u0  %r = OpBitReverse %uint %u1  %x = OpSDiv %uint %r %m") ==
        divides);
  CHECK(flawOf("%m = OpNot %uint %u0  %x = OpSDiv %uint %u5 %m  OpStore %own %x") == "none");
  CHECK(flawOf("%f = OpFMul %float %f3 %tenth  %x = OpBitcast %uint %f  OpStore %own %x") ==
        rounds);
  CHECK(flawOf("%f = OpFMul %float %f3 %f3  %x = OpBitcast %uint %f  OpStore %own %x") == "none");
}

TEST_CASE("An audit tells who wrote each word, and whether a wait rests on reconvergence",
          "[spirv]") {
  const std::string fork =
      "%c = OpIEqual %bool %i %u1  OpSelectionMerge %b None  OpBranchConditional %c %a %b "
      "%a = OpLabel  OpStore %own %u5  OpBranch %b  %b = OpLabel ";
  const Test test = testWithBody(fork);
  const Audit run = auditOf(test);
  CHECK(std::get<Words>(run.result) == Words{0, 5});
  REQUIRE(run.lastWrites.size() == 1);
  CHECK(run.lastWrites.at(1).invocation == 1);
  CHECK(opcodeName(instructionsOf(test.module)[run.lastWrites.at(1).instruction].op) == "OpStore");
  CHECK(run.outputWords[0] == 2);
  CHECK_FALSE(run.waitsAfterDiverging);
  const auto isLoose = [](const std::string& body) {
    return auditOf(testWithBody(body)).waitsAfterDiverging;
  };
  const std::string barrier = " OpControlBarrier %u2 %u2 %u72 ";
  CHECK_FALSE(isLoose(fork + barrier));
  // The arms join before their merge block.
  CHECK(
      isLoose("%c = OpIEqual %bool %i %u1  OpSelectionMerge %m None  OpBranchConditional %c %a %b "
              "%a = OpLabel  OpBranchConditional %true %b %m  %b = OpLabel" +
              barrier + "OpBranch %m  %m = OpLabel"));
}

TEST_CASE("Generated tests pass the audit, with their expected results", "[spirv]") {
  Random random(16);
  for (int round = 0; round < 300; ++round) {
    const Recipe recipe = anyRecipe(random);
    const Test test = makeTest(makeProgram(recipe));
    if (test.invocations == 0) continue;
    INFO(describe(recipe));
    const Audit run = auditOf(test);
    const auto* misbehaviour = std::get_if<Misbehaviour>(&run.result);
    CHECK(std::string(misbehaviour == nullptr ? "" : misbehaviour->how) == "");
    if (misbehaviour == nullptr) CHECK(std::get<Words>(run.result) == test.expected);
  }
}

}  // namespace cfgsmith::test
