#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include "emit/skeleton.hpp"
#include "emit/test.hpp"
#include "model/canonical.hpp"
#include "spirv/graphs.hpp"
#include "spirv/opcodes.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {

namespace {

std::string moduleAround(const std::string& blocks, const std::string& preamble = "") {
  return "OpCapability Shader\n" + preamble + R"(
OpEntryPoint GLCompute %main "main"
%u = OpTypeInt 32 0
%long = OpTypeInt 64 0
%short = OpTypeInt 16 1 %s = OpConstant %short 9 %n = OpConstant %u 9
%main = OpFunction %void None %fn
)" + absl::StrReplaceAll(blocks, {{":", " = OpLabel"}}) +
         "\nOpFunctionEnd\n";
}

Names violatedIn(const std::string& blocks, const std::string& preamble = "") {
  Names rules;
  for (const FunctionGraph& function : graphsOf(listingOf(moduleAround(blocks, preamble), {}))) {
    for (const Violation& violation : function.violations) rules.emplace(violation.rule);
  }
  return rules;
}

std::vector<Instruction>::const_iterator anyOf(const std::vector<Instruction>& code, Random& random,
                                               bool (*wanted)(std::uint32_t)) {
  std::vector<std::ptrdiff_t> places;
  for (auto next = code.begin(); next != code.end(); ++next) {
    if (wanted(next->op)) places.push_back(next - code.begin());
  }
  return places.empty() ? code.end() : code.begin() + random.pick(places);
}

}  // namespace

TEST_CASE("Each rule on how a function is written is broken alone", "[spirv]") {
  const std::string fork = " OpBranchConditional %c %a %m %a: OpBranch %m %m: ";
  const std::string loop = "%e: OpBranch %h %h: OpLoopMerge %m %h ";
  const std::string back = " OpBranchConditional %c %h %m %m: OpReturn";
  const std::string diamond = "%e: OpSelectionMerge %m None" + fork;
  const std::string second = " OpFunctionEnd %f = OpFunction %void None %fn ";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"",
       "%e: OpNoLine %v = OpVariable %ptr Function %w = OpUntypedVariableKHR %ptr Function "
       "OpReturn"},
      {"", "%e: %x = OpNewKHR %u\n!0x100ff"},
      {"", "%e: %x = OpNewKHR %u !0x100ff\n!7 OpReturn"},
      {"", diamond + "OpNoLine %p = OpPhi %u %n %a %n %e OpReturn OpNoLine"},
      {"", "%e: OpBranch %a %dead: OpBranch %a %a: %p = OpPhi %u %n %e %n %dead OpReturn"},
      {"",
       "%e: OpSelectionMerge %m None OpBranchConditional %c %a %b %m: OpUnreachable %a: OpReturn "
       "%b: OpReturn"},
      {"",
       "%e: %w = OpNewKHR %long OpSelectionMerge %m None OpSwitch %w %m 1 %m 4294967297 %m %m: "
       "OpReturn"},
      {"", loop + "MinIterations|IterationMultiple 0 4" + back},
      {"OpSelectionMergeSecondToLast", "%e: OpSelectionMerge %m None OpNoLine" + fork + "OpReturn"},
      {"OpSelectionMergeSecondToLast",
       "%e: OpSelectionMerge %m None OpSelectionMerge %m None" + fork + "OpReturn"},
      {"OpSelectionMergeSecondToLast", "%e: OpBranch %m OpSelectionMerge %m None %m: OpReturn"},
      {"OpSelectionMergeSecondToLast", "OpSelectionMerge %e None %e: OpReturn"},
      {"OpSelectionMergeSecondToLast",
       "%e: OpSelectionMerge %m None OpNop OpSwitch %n %m %m: OpReturn"},
      {"OpLoopMergeSecondToLast", loop + "None OpSwitch %n %h 1 %m %m: OpReturn"},
      {"OpLoopMergeSecondToLast", loop + "None %x = OpIAdd %u %n %n" + back},
      {"SwitchHasSelectionMerge", "%e: OpSwitch %n %m 1 %m %m: OpReturn"},
      {"BlocksEndInOneTerminator", "%e: OpNop %m: OpReturn"},
      {"BlocksEndInOneTerminator", "%e: OpKill OpReturn"},
      {"BlocksEndInOneTerminator", "%e: OpNop\n!0x100fc\nOpReturn"},
      {"InstructionsAreInBlocks", "OpReturn"},
      {"InstructionsAreInBlocks", "%e: OpReturn OpFunctionEnd %p = OpPhi %u %n %e" +
                                      second.substr(second.find(" %f")) + "%g: OpReturn"},
      {"FunctionsHaveBlocks", ""},
      {"FunctionsHaveBlocks", "%e: OpReturn" + second},
      {"LabelsAreUnique", "%e: OpReturn" + second + "%e: OpReturn"},
      {"LabelsAreUnique", "%e: OpBranch %n %n: OpReturn"},
      {"LabelsAreUnique", "%e: OpBranch %a %a: OpReturn %a: OpReturn"},
      {"LabelsAreInTheFunction", "%e: OpBranch %nowhere"},
      {"LabelsAreInTheFunction", "%e: OpSelectionMerge %n None" + fork + "OpReturn"},
      {"TerminatorsAreKnown", "%e: OpLeaveKHR"},
      {"DominatorsComeFirst",
       "%e: OpSelectionMerge %m None OpBranchConditional %c %a %b %m: OpReturn %a: OpBranch %m %b: "
       "OpReturn"},
      {"PhisComeFirst", diamond + "OpNop %p = OpPhi %u %n %a %n %e OpReturn"},
      {"PhisComeFirst", "%e: %p = OpPhi %u OpReturn"},
      {"PhisNameEachPredecessorOnce", diamond + "%p = OpPhi %u %n %a OpReturn"},
      {"PhisNameEachPredecessorOnce", diamond + "%p = OpPhi %u %n %a %n %a OpReturn"},
      {"VariablesAreInTheEntryBlock", diamond + "%v = OpVariable %ptr Function OpReturn"},
      {"VariablesAreInTheEntryBlock", diamond + "%v = OpUntypedVariableKHR %ptr Function OpReturn"},
      {"VariablesAreInTheEntryBlock", "%e: OpNop %v = OpVariable %ptr Function OpReturn"},
      {"DominatorsComeFirst",
       "%e: OpBranch %a %b: OpSelectionMerge %m None OpSwitch %w %m 1 %m %a: %w = OpUndef %long "
       "OpBranch %b %m: OpReturn"},
      {"SwitchLiteralsDiffer",
       "%e: OpSelectionMerge %m None OpSwitch %s %m -1 %m 0xffff %m %m: OpReturn"},
      {"SwitchLiteralsDiffer",
       "%e: OpSelectionMerge %m None OpSwitch %n %m -1 %m 0xffffffff %m %m: OpReturn"},
      {"BranchWeightsAreAPair", loop + "None OpBranchConditional %c %h %m 0 0 %m: OpReturn"},
      {"LoopControlsAgree", loop + "Unroll|DontUnroll" + back},
      {"LoopControlsAgree", loop + "MinIterations|IterationMultiple 4 0" + back},
      {"CalleesArePlainFunctions", "%e: %r = OpFunctionCall %void %main OpReturn"}};
  for (const auto& [rule, blocks] : cases) {
    INFO(blocks);
    CHECK(violatedIn(blocks) == (rule.empty() ? Names() : Names{rule}));
  }
}

TEST_CASE("A module that is to be linked may declare a function", "[spirv]") {
  const std::string declaring = "%e: OpReturn OpFunctionEnd %f = OpFunction %void None %fn";
  CHECK(violatedIn(declaring, "OpCapability Linkage").empty());
  CHECK(violatedIn("", "OpCapability Linkage") == Names{"FunctionsHaveBlocks"});
}

TEST_CASE("Maximal reconvergence binds what its entry point calls, and nothing else", "[spirv]") {
  const std::string mode = "OpExecutionMode %main MaximallyReconvergesKHR";
  const std::string other = " OpReturn OpFunctionEnd %f = OpFunction %void None %fn %g: ";
  const std::string twice = "OpSelectionMerge %m None OpBranchConditional %c %m %m %m: OpReturn";
  const std::string calling = "%e: %r = OpFunctionCall %void %f" + other;
  CHECK(violatedIn(calling + twice, mode) == Names{"ConditionalLabelsDiffer"});
  CHECK(violatedIn(calling + "OpBranch %a %dead: OpBranch %a %a: OpReturn", mode) ==
        Names{"JoinsAreDeclared"});
  CHECK(violatedIn(calling + "OpExecuteCallableKHR %n %n OpReturn", mode) ==
        Names{"NothingRepacksInvocations"});
  CHECK(violatedIn(calling + twice).empty());
  CHECK(violatedIn("%e:" + other + twice, mode).empty());
}

TEST_CASE("The limits on nesting and cases are met exactly", "[spirv]") {
  const auto nest = [](int depth) {
    std::string heads;
    std::string merges = "%h" + std::to_string(depth) + ": OpReturn";
    for (int level = 0; level < depth; ++level)
      heads +=
          fmt::format("%h{0}: OpSelectionMerge %m{0} None OpSwitch %n %h{1} ", level, level + 1);
    for (int level = 0; level < depth; ++level) merges += fmt::format(" %m{}: OpReturn", level);
    return violatedIn(heads + merges);
  };
  const auto fan = [](int cases) {
    std::string text = "%e: OpSelectionMerge %m None OpSwitch %n %m";
    for (int literal = 0; literal < cases; ++literal) text += fmt::format(" {} %m", literal);
    return violatedIn(text + " %m: OpReturn");
  };
  CHECK(nest(1023).empty());
  CHECK(nest(1024) == Names{"NestingIsWithinTheLimit"});
  CHECK(fan(16383).empty());
  CHECK(fan(16384) == Names{"SwitchIsWithinTheLimit"});
}

TEST_CASE("Assembly may be newer than the library, but not mistyped", "[spirv]") {
  CHECK(violatedIn("%e: %x = OpFutureEXT %u %n NewThing|Other 1.5e3 \"s;\" OpUnknown(5121, 3) 1 2",
                   "OpCapability FutureEXT")
            .empty());
  const auto error = [](const std::string& blocks) {
    return errorFrom([&] { violatedIn(blocks); });
  };
  CHECK(error("%e:\nOpRetrun") == "9:1: 'OpRetrun' is not an instruction");
  CHECK(error("%e: OpBranch 5") == "8:14: OpBranch takes one id");
  CHECK(error("OpLabel OpReturn") == "8:1: OpLabel needs a result id");
  CHECK(contains(error("%e: OpNop\n...\nOpReturn"), "9:1: '...' is neither"));
  CHECK(contains(error("%e: OpNop\nand so on\nOpReturn"), "9:1: 'and' is neither"));
  CHECK(contains(error("%e: OpName %e \"e"), "never closed"));
}

TEST_CASE("A test breaks no rule of modules, and its assembly reads as its binary does",
          "[spirv]") {
  Random random(41);
  for (int round = 0; round < 150; ++round) {
    const Recipe recipe =
        Recipe::of(clearlyValidGraph(random.between(2, 20), random), Features::draw(random, false),
                   {random.below(7)}, random.next());
    const Words module = makeTest(makeProgram(recipe)).module;
    const auto binary = graphsOf(module);
    const auto text = graphsOf(listingOf(disassemble(module), recipe.version));
    REQUIRE(text.size() == binary.size());
    for (std::size_t index = 0; index < text.size(); ++index) {
      REQUIRE(text[index].graph == binary[index].graph);
      REQUIRE(text[index].calls == binary[index].calls);
      REQUIRE((text[index].violations.empty() && binary[index].violations.empty()));
    }
  }
}

TEST_CASE("Moving or doubling a merge instruction always gives an invalid function", "[spirv]") {
  Random random(42);
  int tried = 0;
  for (int round = 0; round < 1000; ++round) {
    const Words original = skeleton(clearlyValidGraph(random.between(4, 12), random));
    const std::vector<Instruction> code = instructionsOf(original);
    const auto merge = anyOf(code, random, isMerge);
    if (merge == code.end()) continue;
    const auto startOf = [&](auto instruction) {
      return instruction->operands.data() - 1 - original.data();
    };
    // Before a label or a merge instruction is never second to last.
    const auto place = anyOf(
        code, random, [](std::uint32_t op) { return isMerge(op) || opcodeName(op) == "OpLabel"; });
    Words module = original;
    module.insert(module.begin() + startOf(place), original.begin() + startOf(merge),
                  original.begin() + startOf(merge + 1));
    if (place != merge && random.oneIn(2)) {
      const auto old = module.begin() + startOf(place < merge ? merge + 1 : merge);
      module.erase(old, old + startOf(merge + 1) - startOf(merge));
    }
    REQUIRE(graphsOf(module).at(0).shapeless() != nullptr);
    ++tried;
  }
  CHECK(tried > 500);
}

}  // namespace cfgsmith::test
