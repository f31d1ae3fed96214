// The expected values are worked out from the specification. Nothing here is made by the emitter.
#include "spirv/interpreter/interpreter.hpp"

#include <fmt/format.h>

#include "tests/helpers.hpp"

namespace cfgsmith::test {
namespace {

// Each invocation has its index in %i, and stores %r at that index of the output.
struct Snippet {
  std::string body;
  std::string expected;  // The output, with `?` for the undefined value; or why there is none.
  std::string globals;
  std::string functions;
};

struct StageText {
  std::string_view model;
  std::string_view mode;
  std::string_view builtIn;
  std::string_view builtInType;
  std::string_view index;
};

constexpr StageText kComputeText{"GLCompute", "OpExecutionMode %main LocalSize 4 1 1",
                                 "GlobalInvocationId", "%uint3",
                                 "%i = OpCompositeExtract %uint %place 0"};
constexpr StageText kVertexText{"Vertex", "", "VertexIndex", "%uint",
                                "%i = OpCopyObject %uint %place"};
constexpr StageText kFragmentText{
    "Fragment", "OpExecutionMode %main OriginUpperLeft", "FragCoord", "%float4",
    "%x = OpCompositeExtract %float %place 0  %y = OpCompositeExtract %float %place 1 "
    "%i = OpConvertFToU %uint %x"};

constexpr std::string_view kSnippetFrame = R"(
  OpCapability Shader OpCapability Int16 OpCapability Int64 OpCapability Float16
  OpCapability VariablePointersStorageBuffer OpCapability DerivativeControl
  OpCapability DemoteToHelperInvocation OpCapability GroupNonUniformVote
  OpCapability GroupNonUniformBallot OpCapability GroupNonUniformArithmetic
  OpCapability GroupNonUniformShuffle
  %glsl = OpExtInstImport "GLSL.std.450"  %notes = OpExtInstImport "NonSemantic.Notes"
  OpMemoryModel Logical GLSL450
  OpEntryPoint {0} %main "main" %builtIn %buffer %image %private {1}
  %file = OpString "file"
  OpDecorate %builtIn BuiltIn {2}  OpDecorate %given SpecId 0  OpDecorate %switch SpecId 1
  OpDecorate %words ArrayStride 4  OpDecorate %block Block  OpMemberDecorate %block 0 Offset 0
  OpDecorate %buffer DescriptorSet 0  OpDecorate %buffer Binding 1
  OpDecorate %image DescriptorSet 0  OpDecorate %image Binding 2  {3}
  %void = OpTypeVoid  %bool = OpTypeBool  %uint = OpTypeInt 32 0  %int = OpTypeInt 32 1
  %short = OpTypeInt 16 1  %long = OpTypeInt 64 0  %half = OpTypeFloat 16  %float = OpTypeFloat 32
  %bool2 = OpTypeVector %bool 2  %uint2 = OpTypeVector %uint 2  %uint3 = OpTypeVector %uint 3
  %uint4 = OpTypeVector %uint 4  %float2 = OpTypeVector %float 2  %float4 = OpTypeVector %float 4
  %true = OpConstantTrue %bool  %switch = OpSpecConstantFalse %bool  %given = OpSpecConstant %uint 9
  %0 = OpConstant %uint 0  %1 = OpConstant %uint 1  %2 = OpConstant %uint 2  %3 = OpConstant %uint 3
  %4 = OpConstant %uint 4  %7 = OpConstant %uint 7  %32 = OpConstant %uint 32
  %minus7 = OpConstant %int -7  %least = OpConstant %int -2147483648  %minus1 = OpConstant %int -1
  %f2 = OpConstant %float 2  %fMinus = OpConstant %float -2.5  %nan = OpConstant %float 0x1.8p+128
  %v12 = OpConstantComposite %uint2 %1 %2  %v347 = OpConstantComposite %uint3 %3 %4 %7
  %array = OpTypeArray %uint %3  %record = OpTypeStruct %bool %array %uint2
  %a347 = OpConstantComposite %array %3 %4 %7  %filled = OpConstantComposite %record %true %a347 %v12
  %words = OpTypeRuntimeArray %uint  %block = OpTypeStruct %words
  %texels = OpTypeImage %uint 2D 0 0 0 2 R32ui
  %toBlock = OpTypePointer StorageBuffer %block  %toWord = OpTypePointer StorageBuffer %uint
  %toTexels = OpTypePointer UniformConstant %texels  %toPlace = OpTypePointer Input {4}
  %toUint = OpTypePointer Function %uint  %toRecord = OpTypePointer Function %record
  %toPrivate = OpTypePointer Private %uint  %private = OpVariable %toPrivate Private %7
  %buffer = OpVariable %toBlock StorageBuffer  %image = OpVariable %toTexels UniformConstant
  %builtIn = OpVariable %toPlace Input
  %action = OpTypeFunction %void  %getter = OpTypeFunction %uint  {5}
  %main = OpFunction %void None %action  %entry = OpLabel
  %local = OpVariable %toUint Function  OpLine %file 1 1
  %whole = OpVariable %toRecord Function %filled
  %place = OpLoad {4} %builtIn  {6}
  %own = OpAccessChain %toWord %buffer %0 %i  %low = OpULessThan %bool %i %2
  {7}
  OpStore %own %r  OpReturn  OpFunctionEnd
  {8})";

Words moduleOf(const Snippet& snippet, const StageText& stage) {
  const auto ifDeclared = [&](std::string_view name, std::string_view text) {
    return snippet.globals.find(fmt::format("{} =", name)) != std::string::npos ? text : "";
  };
  return assemble(
      fmt::format(kSnippetFrame, stage.model,
                  fmt::format("{} {} {}", ifDeclared("%shared", "%shared"),
                              ifDeclared("%colour", "%colour"), stage.mode),
                  stage.builtIn, ifDeclared("%colour", "OpDecorate %colour Location 0"),
                  stage.builtInType, snippet.globals, stage.index, snippet.body, snippet.functions),
      kNewestSpirv);
}

std::string shown(const Interpretation& result) {
  if (const auto* misbehaviour = std::get_if<Misbehaviour>(&result)) return misbehaviour->how;
  if (const auto* lack = std::get_if<Unsupported>(&result))
    return fmt::format("lacks {}", lack->op);
  std::vector<std::string> words;
  for (const std::uint32_t word : std::get<Words>(result)) {
    words.push_back(word == Dispatch().undefined ? "?"
                                                 : std::to_string(static_cast<std::int32_t>(word)));
  }
  return fmt::format("{}", fmt::join(words, " "));
}

// The output starts as zeros, with a word for each invocation.
void checkSnippets(const StageText& stage, Dispatch dispatch, const std::vector<Snippet>& table) {
  const Words specialization{5, 2};
  dispatch.specialization = specialization;
  dispatch.output.resize(dispatch.invocations);
  dispatch.imageRows = 4;
  for (const Snippet& snippet : table) {
    INFO(snippet.body);
    const Words module = moduleOf(snippet, stage);
    CHECK(validationError(module).value_or("") == "");
    CHECK(shown(interpret(module, dispatch)) == snippet.expected);
  }
}

std::string asWord(std::string_view condition) {
  return fmt::format("{}  %r = OpSelect %uint %c %1 %0", condition);
}

std::string asInteger(std::string_view value) {
  return fmt::format("{}  %twice = OpFMul %float %f %f2  %r = OpConvertFToS %uint %twice", value);
}

// Only the invocations for which %low holds execute it, and the others get 7 for %v.
std::string ifLow(std::string_view arm) {
  return fmt::format(
      "OpSelectionMerge %end None  OpBranchConditional %low %arm %end  %arm = OpLabel {} "
      "OpBranch %end  %end = OpLabel  %r = OpPhi %uint %v %arm %7 %entry",
      arm);
}

// Invocation i leaves in iteration i, by way of `last`.
std::string loopUntilOwnIndex(std::string_view last, std::string_view after) {
  return fmt::format(
      "OpBranch %head  %head = OpLabel  %n = OpPhi %uint %0 %entry %next %latch "
      "%done = OpIEqual %bool %n %i  OpLoopMerge %exit %latch None "
      "OpBranchConditional %done %last %latch  %last = OpLabel {} OpBranch %exit "
      "%latch = OpLabel  %next = OpIAdd %uint %n %1  OpBranch %head  %exit = OpLabel {}",
      last, after);
}

constexpr const char* kOutOfBounds = "it accesses memory out of bounds";

}  // namespace

TEST_CASE("The interpreter computes with integers of each width and sign", "[spirv]") {
  checkSnippets(
      kComputeText, {1},
      {{"%r = OpSDiv %uint %minus7 %2", "-3"},
       {"%r = OpSRem %uint %minus7 %4", "-3"},
       {"%r = OpSMod %uint %minus7 %4", "1"},
       {"%r = OpSMod %uint %3 %minus7", "-4"},
       {"%r = OpSDiv %uint %least %minus1", "?"},
       {"%r = OpUMod %uint %7 %0", "?"},
       {"%r = OpShiftRightArithmetic %uint %minus7 %1", "-4"},
       {"%r = OpShiftLeftLogical %uint %1 %32", "?"},
       {"%r = OpBitFieldInsert %uint %7 %2 %1 %3", "5"},
       {"%r = OpBitFieldSExtract %uint %4 %1 %2", "-2"},
       {"%r = OpBitFieldUExtract %uint %7 %0 %32", "7"},
       {"%r = OpBitFieldUExtract %uint %7 %1 %32", "?"},
       {"%r = OpBitReverse %uint %3", "-1073741824"},
       {"%r = OpBitCount %uint %minus7", "30"},
       {"%r = OpExtInst %uint %glsl SAbs %minus7", "7"},
       {"%r = OpExtInst %uint %glsl SMin %minus7 %1", "-7"},
       {"%r = OpExtInst %uint %glsl UMin %minus7 %1", "1"},
       {"%r = OpExtInst %uint %glsl SClamp %minus7 %minus1 %3", "-1"},
       {"%r = OpExtInst %uint %glsl FindSMsb %minus7", "2"},
       {"%r = OpExtInst %uint %glsl FindILsb %0", "-1"},
       {"%s = OpIAdd %short %most %most  %r = OpSConvert %uint %s", "-2",
        "%most = OpConstant %short 32767"},
       {"%r = OpUConvert %uint %s", "65535", "%s = OpConstant %short -1"},
       {"%l = OpSConvert %long %minus7  %h = OpShiftRightLogical %long %l %32 "
        "%r = OpUConvert %uint %h",
        "-1"},
       {"%l = OpBitcast %long %v12  %m = OpIAdd %long %l %l  %v = OpBitcast %uint2 %m "
        "%r = OpCompositeExtract %uint %v 1",
        "4"},
       {asWord("%c = OpSLessThan %bool %minus7 %1"), "1"},
       {asWord("%c = OpULessThan %bool %minus7 %1"), "0"},
       {asWord("%c = OpLogicalNot %bool %true"), "0"},
       {asWord("%c = OpLogicalEqual %bool %switch %true"), "1"},
       {"%r = OpCopyObject %uint %sum", "12", "%sum = OpSpecConstantOp %uint IAdd %given %7"}});
}

TEST_CASE("The interpreter computes with floats", "[spirv]") {
  checkSnippets(
      kComputeText, {1},
      {{asInteger("%f = OpFSub %float %f2 %fMinus"), "9"},
       {asInteger("%f = OpFRem %float %fMinus %f2"), "-1"},
       {asInteger("%f = OpFMod %float %fMinus %f2"), "3"},
       {asInteger("%f = OpConvertSToF %float %minus7"), "-14"},
       {asInteger("%f = OpExtInst %float %glsl Floor %fMinus"), "-6"},
       {asInteger("%f = OpExtInst %float %glsl RoundEven %fMinus"), "-4"},
       {asInteger("%f = OpExtInst %float %glsl Fma %f2 %fMinus %f2"), "-6"},
       {asInteger("%f = OpExtInst %float %glsl FClamp %f2 %fMinus %fMinus"), "-5"},
       {asInteger("%h = OpFConvert %half %fMinus  %d = OpFAdd %half %h %h "
                  "%f = OpFConvert %float %d"),
        "-10"},
       {asInteger("%f = OpQuantizeToF16 %float %odd"), "4104", "%odd = OpConstant %float 2051"},
       {asInteger("%v = OpCompositeConstruct %float2 %f2 %fMinus "
                  "%w = OpVectorTimesScalar %float2 %v %f2  %f = OpDot %float %v %w"),
        "41"},
       {"%r = OpConvertFToS %uint %fMinus", "-2"},
       {"%r = OpConvertFToU %uint %fMinus", "?"},
       {asWord("%c = OpFOrdNotEqual %bool %nan %f2"), "0"},
       {asWord("%c = OpFUnordLessThan %bool %nan %f2"), "1"},
       {asWord("%c = OpFUnordLessThan %bool %f2 %f2"), "0"},
       {"%f = OpExtInst %float %glsl Sin %f2  %r = OpBitcast %uint %f", "lacks 12"}});
}

TEST_CASE("The interpreter takes composites apart, in values and in memory", "[spirv]") {
  checkSnippets(
      kComputeText, {4},
      {{"%r = OpVectorExtractDynamic %uint %v347 %i", "3 4 7 ?"},
       {"%v = OpVectorInsertDynamic %uint4 %none %7 %i  %r = OpCompositeExtract %uint %v 2",
        "0 0 7 0", "%none = OpConstantNull %uint4"},
       {"%v = OpVectorShuffle %uint4 %v12 %v347 4 1 0xffffffff 2 "
        "%r = OpVectorExtractDynamic %uint %v %i",
        "7 2 ? 3"},
       {asWord("%v = OpCompositeConstruct %uint2 %i %i  %e = OpIEqual %bool2 %v %v12 "
               "%c = OpAny %bool %e"),
        "0 1 1 0"},
       {"%s = OpCompositeInsert %record %i %filled 2 1  %t = OpSelect %record %low %s %unknown "
        "%r = OpCompositeExtract %uint %t 2 1",
        "0 1 ? ?", "%unknown = OpUndef %record"},
       {"%k = OpUMod %uint %i %3  %p = OpAccessChain %toUint %whole %1 %k  OpCopyMemory %local %p "
        "OpStore %p %0  %r = OpLoad %uint %local",
        "3 4 7 3"},
       {"%p = OpAccessChain %toUint %whole %1 %i  %r = OpLoad %uint %p", kOutOfBounds},
       {"%p = OpAccessChain %toUint %whole %1 %i " + ifLow("%v = OpLoad %uint %p"), "3 4 7 7"},
       {"%p = OpAccessChain %toWord %buffer %0 %4  %r = OpLoad %uint %p", kOutOfBounds},
       {"%r = OpArrayLength %uint %buffer 0", "4 4 4 4"},
       {"%r = OpLoad %uint %local  OpStore %local %1", "? ? ? ?"},
       {"%r = OpLoad %uint %private  OpStore %private %1", "7 7 7 7"},
       {"OpStore %own %3  %first = OpAccessChain %toWord %buffer %0 %0 "
        "%p = OpSelect %toWord %low %own %first  %v = OpLoad %uint %p  %r = OpIAdd %uint %v %1",
        "4 4 5 5"},
       {"%t = OpLoad %texels %image  %at = OpCompositeConstruct %uint2 %i %3 "
        "%old = OpImageRead %uint4 %t %at  %new = OpCompositeConstruct %uint4 %i %0 %0 %0 "
        "OpImageWrite %t %at %new  %now = OpImageRead %uint4 %t %at  %v = OpIAdd %uint4 %old %now "
        "%r = OpCompositeExtract %uint %v 0",
        "0 1 2 3"},
       {"%t = OpLoad %texels %image  %at = OpCompositeConstruct %uint2 %4 %0 "
        "%v = OpImageRead %uint4 %t %at  %r = OpCompositeExtract %uint %v 0",
        kOutOfBounds},
       {"%p = OpAccessChain %toWord %buffer %0 %3  %r = OpAtomicIAdd %uint %p %1 %0 %2", "0 2 4 6"},
       {"%p = OpAccessChain %toWord %buffer %0 %3  %r = OpAtomicSMin %uint %p %1 %0 %big",
        "0 -1 -1 -1", "%big = OpConstant %uint 0xffffffff"},
       {"OpAtomicStore %own %1 %0 %2  %old = OpAtomicCompareExchange %uint %own %1 %0 %0 %7 %i "
        "%r = OpAtomicLoad %uint %own %1 %0",
        "2 2 7 2"}});
}

TEST_CASE("The interpreter follows phis, switches and calls", "[spirv]") {
  checkSnippets(
      kComputeText, {4},
      {{"OpBranch %head  %head = OpLabel  %r = OpPhi %uint %3 %entry %s %head  OpLine %file 2 2 "
        "%s = OpPhi %uint %4 %entry %r %head  OpNoLine  %n = OpPhi %uint %0 %entry %next %head "
        "%note = OpExtInst %void %notes 1 %n  %next = OpIAdd %uint %n %1 "
        "%done = OpIEqual %bool %n %i  OpLoopMerge %exit %head None "
        "OpBranchConditional %done %exit %head  %exit = OpLabel",
        "3 4 3 4", "%remark = OpExtInst %void %notes 2 %file"},
       {"%n = OpSNegate %int %i  %s = OpSConvert %short %n  OpSelectionMerge %end None "
        "OpSwitch %s %end -2 %arm  %arm = OpLabel  OpBranch %end  %end = OpLabel "
        "%r = OpPhi %uint %1 %arm %0 %entry",
        "0 0 1 0"},
       {"OpStore %local %i  %a = OpFunctionCall %void %bump %local "
        "%b = OpFunctionCall %void %bump %local  %r = OpLoad %uint %local",
        "6 7 8 9", "%update = OpTypeFunction %void %toUint",
        "%bump = OpFunction %void None %update  %p = OpFunctionParameter %toUint  %start = OpLabel "
        "%step = OpVariable %toUint Function %3  %by = OpLoad %uint %step  OpStore %step %0 "
        "%old = OpLoad %uint %p  %new = OpIAdd %uint %old %by  OpStore %p %new "
        "OpReturn  OpFunctionEnd"},
       {"%r = OpCopyObject %uint %0  OpBranch %head  %head = OpLabel  OpLoopMerge %exit %head None "
        "OpBranchConditional %low %exit %head  %exit = OpLabel",
        "it never ends"},
       {"%r = OpCopyObject %uint %0  OpSelectionMerge %end None  OpBranchConditional %low %end "
        "%arm "
        "%arm = OpLabel  OpUnreachable  %end = OpLabel",
        "it executes OpUnreachable"}});
}

TEST_CASE("A barrier orders a workgroup, and a missing or divergent one shows", "[spirv]") {
  const std::string shared =
      "%four = OpTypeArray %uint %4  %toFour = OpTypePointer Workgroup %four "
      "%toShared = OpTypePointer Workgroup %uint  %shared = OpVariable %toFour Workgroup";
  const std::string barrier = " OpControlBarrier %2 %2 %0 ";
  const std::string write =
      "%k = OpUMod %uint %i %4  %p = OpAccessChain %toShared %shared %k  OpStore %p %i ";
  const std::string read =
      "%j = OpBitwiseXor %uint %k %1  %q = OpAccessChain %toShared %shared %j  %r = OpLoad %uint "
      "%q";
  const std::string partial = "only part of a workgroup reaches a barrier";
  checkSnippets(
      kComputeText, {8},
      {{write + barrier + read, "1 0 3 2 5 4 7 6", shared},
       {write + read, "? 0 ? 2 ? 4 ? 6", shared},
       {write + read + barrier, "? 0 ? 2 ? 4 ? 6", shared},
       {ifLow(barrier + "%v = OpCopyObject %uint %0"), partial},
       {loopUntilOwnIndex(barrier, "%r = OpCopyObject %uint %n"), partial},
       {loopUntilOwnIndex("", barrier + "%r = OpCopyObject %uint %n"), "0 1 2 3 4 5 6 7"}});
  checkSnippets(kComputeText, {.invocations = 4, .backwards = true},
                {{write + read, "1 ? 3 ?", shared}});
}

TEST_CASE("A subgroup operation sees the invocations that reconverge maximally", "[spirv]") {
  const auto present = [](std::string_view result) {
    return fmt::format(
        "%ballot = OpGroupNonUniformBallot %uint4 %3 %true  {} = OpCompositeExtract %uint %ballot "
        "0",
        result);
  };
  const std::string callee = "%ask = OpFunction %uint None %getter  %start = OpLabel " +
                             present("%seen") + " OpReturnValue %seen  OpFunctionEnd";
  checkSnippets(
      kComputeText, {4},
      {{present("%r"), "15 15 15 15"},
       {ifLow(present("%v")), "3 3 7 7"},
       {loopUntilOwnIndex(present("%r"), ""), "1 2 4 8"},
       {loopUntilOwnIndex("", present("%r")), "15 15 15 15"},
       {loopUntilOwnIndex("%r = OpFunctionCall %uint %ask", ""), "1 2 4 8", "", callee},
       {"OpSelectionMerge %end None  OpBranchConditional %low %a %b "
        "%a = OpLabel  %u = OpFunctionCall %uint %ask  OpBranch %end "
        "%b = OpLabel  %v = OpFunctionCall %uint %ask  OpBranch %end "
        "%end = OpLabel  %r = OpPhi %uint %u %a %v %b",
        "3 3 12 12", "", callee},
       {asWord("%c = OpGroupNonUniformElect %bool %3"), "1 0 0 0"},
       {asWord("%c = OpGroupNonUniformAll %bool %3 %low"), "0 0 0 0"},
       {asWord("%c = OpGroupNonUniformAny %bool %3 %low"), "1 1 1 1"},
       {asWord("%c = OpGroupNonUniformAllEqual %bool %3 %v12"), "1 1 1 1"},
       {asWord("%c = OpGroupNonUniformAllEqual %bool %3 %i"), "0 0 0 0"},
       {"%b = OpGroupNonUniformBallot %uint4 %3 %low "
        "%r = OpGroupNonUniformBallotBitCount %uint %3 ExclusiveScan %b",
        "0 1 2 2"},
       {loopUntilOwnIndex("%r = OpGroupNonUniformBroadcastFirst %uint %3 %i", ""), "0 1 2 3"},
       {"%r = OpGroupNonUniformBroadcast %uint %3 %i %2", "2 2 2 2"},
       {ifLow("%j = OpIAdd %uint %i %1  %v = OpGroupNonUniformShuffle %uint %3 %i %j"), "1 ? 7 7"},
       {"%r = OpGroupNonUniformIAdd %uint %3 InclusiveScan %i", "0 1 3 6"},
       {"%r = OpGroupNonUniformSMin %uint %3 ExclusiveScan %i", "2147483647 0 0 0"},
       {"%r = OpGroupNonUniformUMax %uint %3 Reduce %i", "3 3 3 3"}});
  checkSnippets(kFragmentText, {.invocations = 6, .subgroupSize = 4},
                {{present("%r"), "15 15 15 15 3 3"}});
}

TEST_CASE("Helper invocations complete each quad, and write nothing", "[spirv]") {
  const std::string product = "%xy = OpFMul %float %x %y ";
  checkSnippets(
      kFragmentText, {3},
      {{asInteger(product + "%f = OpDPdx %float %xy"), "1 1 1"},
       {asInteger(product + "%f = OpDPdyFine %float %xy"), "1 3 5"},
       {asInteger(product + "%f = OpDPdyCoarse %float %xy"), "1 1 5"},
       {asInteger(product + "%f = OpFwidthFine %float %xy"), "2 4 6"},
       {asInteger("%h = OpIsHelperInvocationEXT %bool  %s = OpSelect %float %h %f2 %fMinus "
                  "%f = OpDPdx %float %s"),
        "0 0 9"},
       {"%d = OpDPdx %float %x  %p = OpAccessChain %toWord %buffer %0 %2 "
        "%r = OpAtomicIAdd %uint %p %1 %0 %1",
        "0 1 2"},
       {"%odd = OpIEqual %bool %i %1  OpSelectionMerge %end None  OpBranchConditional %odd %arm "
        "%end "
        "%arm = OpLabel  OpDemoteToHelperInvocation  OpBranch %end  %end = OpLabel " +
            asInteger("%f = OpDPdx %float %x"),
        "2 0 2"},
       {"%odd = OpIEqual %bool %i %1  OpSelectionMerge %end None  OpBranchConditional %odd %arm "
        "%end "
        "%arm = OpLabel  OpKill  %end = OpLabel  %f = OpDPdx %float %x  %r = OpBitcast %uint %f",
        "? 0 1065353216"}});
}

TEST_CASE("Stage outputs follow the buffer, with 0 for a discarded invocation", "[spirv]") {
  const std::string colour =
      "%toColour = OpTypePointer Output %uint  %colour = OpVariable %toColour Output %4";
  const Dispatch dispatch{.invocations = 3, .stageOutputs = true};
  checkSnippets(kVertexText, dispatch,
                {{ifLow("%v = OpIAdd %uint %i %1  OpStore %colour %v"), "1 2 7 1 2 4", colour}});
  checkSnippets(
      kFragmentText, dispatch,
      {{ifLow("%v = OpIAdd %uint %i %1  OpDemoteToHelperInvocation"), "0 0 7 0 0 4", colour}});
}

}  // namespace cfgsmith::test
