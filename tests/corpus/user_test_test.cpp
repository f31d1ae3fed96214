// Users' Amber scripts and modules, as tests.
#include "corpus/user_test.hpp"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <bit>

#include "emit/amber.hpp"
#include "emit/module_features.hpp"
#include "harness/filing/user_runs.hpp"
#include "spirv/validation.hpp"
#include "tests/emit/recipes.hpp"

namespace cfgsmith::test {

namespace {

using Edits = std::vector<std::pair<std::string, std::string>>;

// Invocation i makes word i of `out` that of `in` times the constant 3, plus the uniform word.
const std::string kScaling = R"(#!amber
SHADER compute scale SPIRV-ASM
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %entry "scale_all" %ids
OpExecutionMode %entry LocalSize 2 1 1
OpDecorate %ids BuiltIn GlobalInvocationId
OpDecorate %unused SpecId 1
OpDecorate %factor SpecId 3
OpDecorate %words ArrayStride 4
OpMemberDecorate %Words 0 Offset 0
OpMemberDecorate %Word 0 Offset 0
OpDecorate %Words BufferBlock
OpDecorate %Word Block
OpDecorate %in DescriptorSet 1
OpDecorate %in Binding 4
OpDecorate %out DescriptorSet 0
OpDecorate %out Binding 2
OpDecorate %more DescriptorSet 0
OpDecorate %more Binding 0
%void = OpTypeVoid
%signature = OpTypeFunction %void
%uint = OpTypeInt 32 0
%triple = OpTypeVector %uint 3
%words = OpTypeRuntimeArray %uint
%Words = OpTypeStruct %words
%Word = OpTypeStruct %uint
%toTriple = OpTypePointer Input %triple
%toWords = OpTypePointer Uniform %Words
%toWord = OpTypePointer Uniform %Word
%toUint = OpTypePointer Uniform %uint
%zero = OpConstant %uint 0
%unused = OpSpecConstant %uint 77
%factor = OpSpecConstant %uint 1
%ids = OpVariable %toTriple Input
%in = OpVariable %toWords Uniform
%out = OpVariable %toWords Uniform
%more = OpVariable %toWord Uniform
%entry = OpFunction %void None %signature
%start = OpLabel
%all = OpLoad %triple %ids
%i = OpCompositeExtract %uint %all 0
%from = OpAccessChain %toUint %in %zero %i
%to = OpAccessChain %toUint %out %zero %i
%atMore = OpAccessChain %toUint %more %zero
%given = OpLoad %uint %from
%added = OpLoad %uint %atMore
%product = OpIMul %uint %given %factor
%sum = OpIAdd %uint %product %added
OpStore %to %sum
OpReturn
OpFunctionEnd
END
BUFFER in DATA_TYPE uint32 SIZE 4 SERIES_FROM 1 INC_BY 2
BUFFER out DATA_TYPE int32 SIZE 5 FILL -1
BUFFER more DATA_TYPE uint32 DATA 0x10 END
BUFFER wanted DATA_TYPE int32 DATA
  19 25  # A comment.
  31 37 -1
END
PIPELINE compute main
  ATTACH scale ENTRY_POINT scale_all \
    SPECIALIZE 3 AS uint32 3
  SHADER_OPTIMIZATION scale
    --ccp
    --merge-blocks
  END
  BIND BUFFER in AS storage DESCRIPTOR_SET 1 BINDING 4
  BIND BUFFER out AS storage DESCRIPTOR_SET 0 BINDING 2
  BIND BUFFER more AS uniform DESCRIPTOR_SET 0 BINDING 0
END
RUN main 2 1 1
EXPECT out IDX 4 EQ 25 31
EXPECT out IDX 16 LT 0
EXPECT out EQ_BUFFER wanted
)";

UserTest readOne(const std::string& text) { return testsOf(readUserInput(text, "t")).at(0); }
UserTest scalingWith(const Edits& edits) { return readOne(absl::StrReplaceAll(kScaling, edits)); }

Words startOfMore(const std::string& declaration) {
  return scalingWith({{"uint32 DATA 0x10 END", declaration}}).test.ownBuffers.at(0).start;
}

}  // namespace

TEST_CASE("User tests: a hand-written script gives its buffers, constants, passes and result",
          "[corpus]") {
  const Words expected{16, 19, 25, 31, 37, ~0U, 1, 3, 5, 7};
  for (const std::string& text :
       {kScaling, "\xEF\xBB\xBF" + absl::StrReplaceAll(kScaling, {{"\n", "\r\n"}})}) {
    const UserTest user = readOne(text);
    CHECK(user.refusal == "");
    CHECK(user.flags == std::vector<std::string>{"--ccp", "--merge-blocks"});
    const UserRun run = runsOf(user).at(0);
    CHECK(run.why == "");
    CHECK(run.test.expected == expected);
    CHECK(run.test.specialization == Words{0, 77, 0, 3});
    CHECK((run.test.invocations == 4 && run.test.ownBuffers.at(0).isUniform));
    CHECK(contains(disassemble(run.test.module), "\"main\""));

    const UserTest again = readOne(toAmber(run.test, "", kBeyondAmber, user.flags));
    CHECK((again.flags == user.flags && runsOf(again).at(0).test.expected == expected));
  }
}

TEST_CASE("User tests: buffers are laid out as Amber lays them out", "[corpus]") {
  const auto bits = [](float value) { return std::bit_cast<std::uint32_t>(value); };
  CHECK(startOfMore("vec3<int32> DATA 1 2 -3 4 5 6 END") == Words{1, 2, ~2U, 0, 4, 5, 6, 0});
  CHECK(startOfMore("uint32[] STD140 DATA 1 2 END") == Words{1, 0, 0, 0, 2, 0, 0, 0});
  CHECK(startOfMore("vec2<uint32> STD140 SIZE 2 FILL 7") == Words{7, 7, 7, 7});
  CHECK(startOfMore("int32 SIZE 3 SERIES_FROM 1 INC_BY -1") == Words{1, 0, ~0U});
  CHECK(startOfMore("float SIZE 2 SERIES_FROM -1 INC_BY 2.5") == Words{bits(-1), bits(1.5)});
}

TEST_CASE("User tests: what is wrong or undefined is laid at its line", "[corpus]") {
  const auto errorWith = [](const Edits& edits) { return errorFrom([&] { scalingWith(edits); }); };
  CHECK(errorWith({{"31 37", "31 3x7"}}) == "t:59: '3x7' is not a 32-bit integer");
  CHECK(errorWith({{"BUFFER in AS", "BUFFER inn AS"}}) == "t:68: no buffer 'inn' comes before");
  CHECK(errorWith({{"IDX 16", "IDX 20"}}) == "t:74: 'out' has only 20 bytes");
  CHECK(errorWith({{"OpIMul", "OpIMull"}}).starts_with("t:48:"));
  CHECK(
      errorWith({{"OpStore %to %sum", "OpStore %to %all"}}).starts_with("t:3: the module is not"));

  const UserRun mistaken = runsOf(scalingWith({{"EQ 25 31", "EQ 25 32"}})).at(0);
  CHECK(mistaken.doubt == UserRun::Doubt::Faulty);
  CHECK(mistaken.why ==
        "t:73: by cfgsmith's interpreter this EXPECT is wrong: word 2 of 'out' must be EQ 32, but "
        "the shader leaves 31 there");
  CHECK(runsOf(scalingWith({{"37 -1", "37 0"}})).at(0).why.starts_with("t:75: "));
  for (const Edits& edits :
       {Edits{{"RUN main 2", "RUN main 3"}}, Edits{{"%out %zero %i", "%out %zero %zero"}}}) {
    const UserRun undefined = runsOf(scalingWith(edits)).at(0);
    CHECK((undefined.doubt == UserRun::Doubt::Faulty && undefined.test.invocations == 0));
    CHECK(undefined.why.starts_with("t:72: the shader's behaviour is undefined"));
  }
}

TEST_CASE("User tests: what cannot be translated is a bare module, with the reason", "[corpus]") {
  CHECK(scalingWith({{"main 2 1 1", "main 2 2 1"}}).refusal ==
        "t:72: cfgsmith dispatches along x only");
  CHECK(scalingWith({{"AS uniform", "AS push_constant"}}).refusal.starts_with("t:70: "));
  CHECK(scalingWith({{"uint32 DATA", "uint8 DATA"}}).refusal.starts_with("t:56: "));
  const UserTest repeated = scalingWith({{"RUN main 2 1 1", "REPEAT 2\nRUN main 2 1 1\nEND"}});
  CHECK(repeated.refusal == "t:72: cfgsmith has nothing that stands for 'REPEAT'");
  CHECK((!repeated.run && repeated.flags.size() == 2));
  const std::vector<UserRun> runs = runsOf(repeated);
  CHECK(runs.at(0).test.expected == Words(17, 0));
  CHECK(runs.at(1).test.expected == Words{1, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1});

  const UserTest wide = scalingWith({{"OpMemoryModel", "OpCapability Float64\nOpMemoryModel"}});
  CHECK(wide.refusal == "t:3: it needs the capability Float64");
  CHECK((wide.test.needsOtherPipeline && !amberCanExpress(wide.test)));
}

TEST_CASE("User tests: a generated test's script reads back as that test", "[corpus]") {
  Random random(72);
  Features seen;
  for (int round = 0; round < 150 || (seen != kShownByModules && round < 1500); ++round) {
    Test test = makeTest(makeProgram(anyRecipe(random)));
    if (malformation(test.module)) continue;
    test.isFreeForm = round % 3 == 0;
    const std::string text = toAmber(test, "", {});
    INFO(round << ": " << fmt::to_string(fmt::join(test.features.names(), ",")));
    const UserTest user = readOne(text);
    const UserRun run = runsOf(user).at(0);
    CHECK(user.refusal + run.why == "");
    CHECK((run.test.expected == test.expected && run.test.input == test.input));
    CHECK((run.test.invocations == test.invocations && run.test.stage() == test.stage() &&
           run.test.specialization == test.specialization));
    seen = seen | run.test.features;
  }
  CHECK(seen.names() == kShownByModules.names());
}

TEST_CASE("User tests: a free-form script has only what its module declares", "[corpus]") {
  const UserTest user = readOne(R"(OpCapability Shader
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %1 "main"
      OpExecutionMode %1 LocalSize 1 1 1
      OpName %1 "BLEND"
      %void = OpTypeVoid
      %signature = OpTypeFunction %void
      %1 = OpFunction %void None %signature
      %2 = OpLabel
      OpReturn
      OpFunctionEnd)");
  const std::string text = toAmber(user.test);
  CHECK(text.starts_with("#!amber\n\nSHADER"));
  CHECK(
      text.ends_with("PIPELINE compute pipeline\n  ATTACH shader\nEND\n\nRUN pipeline 1 1 1\n\n"));
  CHECK(contains(disassemble(readOne(text).test.module), "\"BLEND\""));
}

TEST_CASE("User tests: a mangled script is refused, or gives a test that fits its buffers",
          "[corpus][fuzz]") {
  Random random(73);
  const std::size_t commands = kScaling.find("BUFFER in");
  int read = 0;
  for (int round = 0; round < 600; ++round) {
    const std::string text =
        round % 4 == 0 ? mangled(kScaling, random)
                       : kScaling.substr(0, commands) + mangled(kScaling.substr(commands), random);
    const std::string error = errorFrom([&] {
      const Test test = runsOf(readOne(text)).at(0).test;
      std::size_t words = 0;
      for (const OwnBuffer& buffer : test.ownBuffers) words += buffer.start.size();
      CHECK(test.expected.size() == std::max<std::size_t>(words, 1));
      ++read;
    });
    CHECK((error.empty() || error.starts_with("t:")));
  }
  CHECK(read > 50);
}

}  // namespace cfgsmith::test
