#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "harness/filing/evidence.hpp"
#include "harness/oracle/replay.hpp"
#include "harness/report/conclusion.hpp"
#include "harness/report/readme.hpp"
#include "harness/triage/experiment.hpp"
#include "harness/triage/known_issues.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {
namespace {

// For sed. It works alike on GLSL, HLSL and WGSL.
const std::string kNegateConditions = R"(s/if (\(.*\))\( {\)\?$/if (!(\1))\2/)";

Case selectionWith(const Features& features = {}) {
  return {Recipe::of(graphOf("e:a,b/Sm a:m b:m m:"), features, {}, 0)};
}

// Builds of one translator, each with a fault planted in what it writes.
struct Builds {
  // After the real program, `action` runs with `$file` as each output that matches `outputs`.
  TargetInfo with(const std::string& outputs, const std::string& action) {
    const std::string wrapper =
        script(folder, fmt::format("build{}", ++count),
               fmt::format("{} \"$@\" || exit\n"
                           "shift; for file; do case $file in {}) {};; esac; done",
                           program, outputs, action));
    return openTargets({family + ":" + wrapper}, workerSetup()).front();
  }
  TargetInfo editing(const std::string& outputs, const std::string& edit) {
    return with(outputs, fmt::format("sed -i '{}' $file", edit));
  }

  Verdict look(const TargetInfo& target, const Case& source = selectionWith()) {
    PreparedCase prepared(source);
    return oracle.look(target, prepared);
  }
  Finding findingOn(const TargetInfo& target) {
    const Case source = selectionWith();
    const Verdict verdict = look(target, source);
    REQUIRE(verdict.fault() != nullptr);
    return PreparedCase(source).findingOn(target, *verdict.fault());
  }

  // The README of its folder, whose commands must write the text and the module that it holds.
  std::string file(const TargetInfo& target, Finding finding, const std::string& ending) {
    finding.evidence = gatherEvidence(oracle, target, finding, {});
    std::string readme = readmeOf(finding, ending);
    finding.save(folder / ending, readme);
    shell(folder, fmt::format("amber() {{ :; }}; cd {}\n{}", ending,
                              fmt::join(finding.evidence.commands, "\n")));
    const auto& files = finding.evidence.files;
    CHECK(files.at("output." + ending) == readFile(folder / ending / ("out." + ending)));
    CHECK(files.at("output.spvasm") ==
          disassemble(moduleFromBytes(readFile(folder / ending / "out.spv"))));
    return readme;
  }

  std::string family = "spirv-cross";
  std::string program = family;
  int count = 0;
  ScratchFolder folder = ScratchFolder();
  Oracle oracle{workerSetup(), {}, kDefaultTimeLimit};
};

}  // namespace

TEST_CASE("A fault in the HLSL alone is a finding of that route", "[harness]") {
  Builds builds;
  const TargetInfo faulty = builds.editing("*.hlsl", kNegateConditions);
  const Finding finding = builds.findingOn(faulty);
  CHECK(finding.fault.kind == FaultKind::WrongResult);
  CHECK(headline(finding.fault).starts_with("by way of HLSL: "));
  const std::string readme = builds.file(faulty, finding, "hlsl");
  CHECK(contains(readme, ", by way of HLSL\n"));
  CHECK(contains(readme, "the fault may lie with either"));

  // A bug that both routes have is the first one's, and the two findings stay apart.
  const TargetInfo bothFaulty = builds.editing("*.hlsl|*.comp", kNegateConditions);
  const Finding shared = builds.findingOn(bothFaulty);
  CHECK(shared.fault.signature.empty());
  CHECK(Experiment(builds.oracle, bothFaulty, finding.fault, 1)(finding.source) ==
        Reaction::Unclear);
  CHECK(KnownIssues(KnownIssues::lineFor(finding), "").silences(Group::of(finding, true)));
  CHECK_FALSE(KnownIssues(KnownIssues::lineFor(shared), "").silences(Group::of(finding, true)));

  // Each is replayed by its own route, and does not pass where that cannot be taken.
  using enum Replay::Result;
  CHECK(replay(builds.oracle, faulty, Finding::load(builds.folder / "hlsl")).result == StillFails);
  CHECK(replay(builds.oracle, faulty, shared).result == Passes);
  CHECK(replay(builds.oracle, builds.with("*.hlsl", "exit 1"), finding).result == NotRun);
}

TEST_CASE("What glslang cannot read in HLSL is counted, and is no bug", "[harness]") {
  Builds builds;
  const Verdict unread = builds.look(builds.editing("*.hlsl", "s/trace.Store/NewIntrinsic/"));
  CHECK(unread.passed());
  CHECK(unread.summary().starts_with("not checked as HLSL: glslang fails: "));
  const Verdict undeclared = builds.look(builds.editing("*.hlsl", "s/if (.*/if (_9999)/"));
  CHECK(undeclared.summary().starts_with("invalid-output: by way of HLSL: "));
}

TEST_CASE("HLSL is compiled with the test's specialisation", "[harness]") {
  Builds builds;
  Case specialised = selectionWith({Feature::SpecConstants});
  while (makeProgram(specialised.recipe).specialization.empty()) ++specialised.recipe.seed;
  CHECK(builds.look(builds.editing("*.hlsl", ""), specialised).summary() == "");
}

TEST_CASE("HLSL that needs the host to supply a built-in is not judged", "[harness]") {
  Builds builds;
  const TargetInfo sound = builds.editing("*.hlsl", "");
  Finding finding = PreparedCase(selectionWith()).findingOn(sound, {});
  Words& module = finding.job.test.module;
  module = assemble(absl::StrReplaceAll(disassemble(module),
                                        {{"BuiltIn GlobalInvocationId", "BuiltIn NumWorkgroups"}}),
                    {});
  finding.job.test.invocations = 0;
  PreparedCase prepared(finding);
  CHECK(contains(builds.oracle.look(sound, prepared).summary(), "the host must supply"));
}

TEST_CASE("naga's WGSL and GLSL are each compiled back and executed", "[harness][CFGSMITH_NAGA]") {
  Builds builds{"naga", *optionalSetting("CFGSMITH_NAGA")};
  const TargetInfo sound = builds.editing("*.wgsl", "");
  CHECK(builds.look(sound).summary() == "");
  CHECK(builds.look(sound, selectionWith({Feature::Fragment})).summary() == "");
  CHECK(builds.look(sound, selectionWith({Feature::Vertex}))
            .summary()
            .starts_with("not checked as WGSL: "));
  for (const auto& [ending, language] :
       {std::pair<std::string, std::string>{"wgsl", "WGSL"}, {"comp", "GLSL"}}) {
    const TargetInfo faulty = builds.editing("*." + ending, kNegateConditions);
    const Finding finding = builds.findingOn(faulty);
    CHECK(finding.fault.signature == "by way of " + language);
    CHECK(contains(builds.file(faulty, finding, ending), "may lie with either") ==
          (language == "GLSL"));
  }
}

}  // namespace cfgsmith::test
