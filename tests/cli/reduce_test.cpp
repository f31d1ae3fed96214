#include <fmt/core.h>

#include <ranges>

#include "corpus/finding.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {

namespace {

const std::string kCountingShader = R"(#version 450
layout(binding = 3) buffer B { uint w[]; };
void main() {
  uint total = 0;
  for (uint i = 0; i < w[0]; ++i) { if (i != 1) total += i; }
  w[1] = total ^ w[2];
}
)";

void writeCountingScript(const ScratchFolder& folder, int result, const char* work = "1 1 1") {
  writeFile(folder / "t.amber", fmt::format(R"(#!amber
SHADER compute s GLSL
{}END
BUFFER b DATA_TYPE uint32 DATA 4 0 3 END
PIPELINE compute p
  ATTACH s
  BIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING 3
END
RUN p {}
EXPECT b IDX 4 EQ {}
)",
                                            kCountingShader, work, result));
}

const std::string kXorCrash = "if has OpBitwiseXor; then kill -SEGV $$; fi";
const std::string kXorAsOr =
    R"( --target 'command:spirv-dis --raw-id {} | sed s/OpBitwiseXor/OpBitwiseOr/ | )"
    R"(spirv-as --target-env spv1.0 -o {out} -' )";

std::size_t instructionsIn(const std::filesystem::path& folder) {
  return instructionsOf(Finding::load(folder).job.test.module).size();
}

void requireStatus(const ScratchFolder& folder, const std::string& command, int status,
                   std::string_view said = "") {
  const CommandResult result = shell(folder, command);
  INFO(command << "\n" << result.out << result.err);
  REQUIRE(result.status == status);
  CHECK(contains(result.err, said));
}

}  // namespace

TEST_CASE("Reduce: a script that crashes a tool becomes a finding that replays", "[cli]") {
  const ScratchFolder folder;
  writeCountingScript(folder, 6);
  writeTool(folder, kXorCrash);
  requireStatus(folder, "cfgsmith reduce t.amber --out a/b/" + kToolTarget, 0, "in 8 blocks");
  const Finding finding = Finding::load(folder / "a/b");
  CHECK((finding.fault.kind == FaultKind::Crash && !finding.isGenerated));
  CHECK(instructionsIn(folder / "a/b") < 25);
  CHECK(finding.graph().size() == 1);
  requireStatus(folder, "cfgsmith replay a/b" + kToolTarget, 1);
  requireStatus(folder, "cfgsmith replay a/b --target 'command:kill -SEGV $$ # {}'", 125);

  requireStatus(folder, "cfgsmith reduce a/b --out again", 2, "If you trust it");
  requireStatus(folder, "cfgsmith reduce a/b --out again" + kToolTarget, 0);
  CHECK(instructionsIn(folder / "again") <= instructionsIn(folder / "a/b"));
}

TEST_CASE("Reduce: a finding keeps its trigger when the time runs out", "[cli]") {
  const ScratchFolder folder;
  writeTool(folder, "[ ! -e slow ] || sleep 0.1; ! has OpSwitch || kill -SEGV $$");
  const std::string input =
      summary(folder, "cfgsmith fuzz --json --seed 1 --count 8 --out o" + kToolTarget,
              1)["findings"][0]["dir"];
  requireStatus(folder, "touch slow; cfgsmith reduce " + input + " --out f --time 2s" + kToolTarget,
                3);
  const Finding before = Finding::load(folder / input);
  const Finding after = Finding::load(folder / "f");
  CHECK((after.isGenerated && after.trigger.isComplete()));
  CHECK(after.trigger.needed == before.trigger.needed);
  CHECK(instructionsIn(folder / "f") <= instructionsIn(folder / input));
}

TEST_CASE("Reduce: a wrong result is the target's only if the script is right", "[cli]") {
  const ScratchFolder folder;
  writeCountingScript(folder, 7);
  requireStatus(folder, "cfgsmith reduce t.amber --out f" + kXorAsOr, 2, "t.amber:17: ");
  writeCountingScript(folder, 6, "1 2 1");
  requireStatus(folder, "cfgsmith reduce t.amber --out f --target " + lavapipeTarget(), 4,
                "t.amber:16: cfgsmith dispatches along x only");
  writeCountingScript(folder, 6);
  requireStatus(folder, "cfgsmith reduce t.amber --out f --target " + lavapipeTarget(), 1);
  CHECK_FALSE(exists(folder / "f"));
  requireStatus(folder, "cfgsmith reduce t.amber --out f" + kXorAsOr, 0);
  CHECK(Finding::load(folder / "f").fault.kind == FaultKind::WrongResult);
  requireStatus(folder, "cfgsmith replay f" + kXorAsOr, 1);
}

TEST_CASE("Reduce: floats that devices may treat differently blame nobody", "[cli]") {
  const ScratchFolder folder;
  const auto writeSum = [&](const char* data, const char* expectation) {
    writeFile(folder / "t.amber", fmt::format(R"(#!amber
SHADER compute s GLSL
#version 450
layout(binding = 0) buffer B {{ float w[]; }};
void main() {{ w[2] = w[0] + w[1]; }}
END
BUFFER b DATA_TYPE float DATA {} 0 END
PIPELINE compute p
  ATTACH s
  BIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING 0
END
RUN p 1 1 1
{}
)",
                                              data, expectation));
  };
  const std::string command = "cfgsmith reduce t.amber --out f --target " + lavapipeTarget();
  for (const char* data : {"1.0e-40 1.0e-40", "0.1 0.2"}) {
    writeSum(data, "");
    requireStatus(folder, command, 4, "depends on how a device treats floats");
  }
  writeSum("1 2", "EXPECT b IDX 8 TOLERANCE 5% EQ 3.1");
  requireStatus(folder, command, 1);
  writeSum("1 2", "EXPECT b IDX 8 TOLERANCE 0.01 EQ 3.1");
  requireStatus(folder, command, 2, "t.amber:13: ");
}

TEST_CASE("Reduce: a barrier after a branch, and a call, go if the bug does not need them",
          "[cli]") {
  const ScratchFolder folder;
  writeFile(folder / "s.comp", R"(#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer B { uint w[]; };
shared uint x;
uint flipped(uint word) { return word ^ 1u; }
void main() {
  if (gl_LocalInvocationIndex == 1) x = 5;
  barrier();
  w[gl_LocalInvocationIndex] = flipped(x);
}
)");
  requireStatus(folder,
                "glslangValidator -V s.comp -o s.spv && cfgsmith reduce s.spv --out f" + kXorAsOr,
                0, "word 0 of binding 0 should be");
  const std::string assembly = readFile(folder / "f/test.spvasm");
  CHECK_FALSE(contains(assembly, "OpControlBarrier"));
  CHECK_FALSE(contains(assembly, "OpFunctionCall"));
  // Messages give ids by number, so the assembly must give them back.
  const Words module = Finding::load(folder / "f").job.test.module;
  CHECK(std::ranges::equal(
      std::span(module).subspan(kHeaderWords),
      Words(assemble(assembly, versionOf(module))) | std::views::drop(kHeaderWords)));
}

TEST_CASE("Reduce: a bare shader gets data and passes that show its failure", "[cli]") {
  const ScratchFolder folder;
  writeFile(folder / "s.comp", kCountingShader);
  script(folder, "opt", R"(case "$*" in *--merge-blocks*)
      for last; do :; done; eval in=\${$(($# - 2))}
      spirv-dis --raw-id "$in" | sed s/OpBitwiseXor/OpBitwiseOr/ | spirv-as --target-env spv1.5 -o "$last" -;;
      *) exec spirv-opt "$@";; esac)");
  const std::string command = "cfgsmith reduce s.comp --target spirv-opt:./opt --out f ";
  requireStatus(folder, command + "--passes --cpp", 2, "--ccp");
  requireStatus(folder, command + "--passes=--ccp,--cfg-cleanup", 1);
  requireStatus(folder, command, 0, "wrong-result");
  CHECK(Finding::load(folder / "f").job.passes == std::vector<std::string>{"--merge-blocks"});
  CHECK(contains(readFile(folder / "f/test.amber"),
                 "SHADER_OPTIMIZATION shader\n    --merge-blocks\n"));
}

TEST_CASE("Reduce: a validator's failure goes down to the graph", "[cli]") {
  const ScratchFolder folder;
  script(folder, "lax", "exit 0");
  writeFile(folder / "g.json", toJson(graphOf("e:a a:b b:c,d/Sm c:d,m d:c,m m:n n:")));
  requireStatus(folder, "cfgsmith emit g.json --as skeleton --out s", 0);
  requireStatus(folder, "cfgsmith reduce s/*.spv --target spirv-val --out f", 1);
  requireStatus(folder, "cfgsmith reduce s/*.spv --target spirv-val:./lax --out f", 0);
  const Finding finding = Finding::load(folder / "f");
  CHECK((finding.fault.kind == FaultKind::AcceptsInvalid && finding.graph().size() < 7));
  requireStatus(folder, "cfgsmith replay f", 1);
  requireStatus(folder, "cfgsmith reduce s/*.spv --target spirv-opt --out g", 2, "not valid");
}

TEST_CASE("Reduce: nothing of the user's is overwritten, and no answer is not a pass", "[cli]") {
  const ScratchFolder folder;
  writeCountingScript(folder, 6);
  writeTool(folder, kXorCrash);
  const std::string command = "cfgsmith reduce t.amber" + kToolTarget + "--out ";
  for (const char* unusable : {".", "tool", "tool/f", "mine"})
    requireStatus(folder, "mkdir -p mine; echo notes >mine/README.txt; " + command + unusable, 2);
  CHECK(readFile(folder / "mine/README.txt") == "notes\n");
  requireStatus(folder, "mkdir f; " + command + "f && " + command + "f", 0);
  requireStatus(folder, "echo edited >f/README.txt; " + command + "f", 2);
  CHECK(readFile(folder / "f/README.txt") == "edited\n");

  requireStatus(folder, command + "g --time 0s", 3);
  writeTool(folder, "exit 1");
  requireStatus(folder, command + "g", 4, "trivial test");
  writeTool(folder, "if has OpBitwiseXor; then exit 77; fi");
  requireStatus(folder, command + "g", 4, "by the command");
  CHECK_FALSE(exists(folder / "g"));

  // It interrupts the reduction once that has begun.
  writeTool(
      folder,
      "if has OpBitwiseXor && ! has OpLoopMerge && mkdir once; then kill -INT $(cat pid); fi\n" +
          kXorCrash);
  requireStatus(folder, "echo $$ >pid; exec " + command + "g", 3, "when the time ran out");
  writeTool(folder, kXorCrash);
  requireStatus(folder, "cfgsmith replay g" + kToolTarget, 1);
}

}  // namespace cfgsmith::test
