#include "harness/filing/evidence.hpp"

#include <fmt/format.h>

#include <ranges>

#include "harness/filing/guilty_pass.hpp"
#include "harness/filing/specification_notes.hpp"
#include "harness/oracle/health_check.hpp"
#include "harness/report/readme.hpp"
#include "harness/triage/known_issues.hpp"
#include "support/text.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {
namespace {

// A finding with its evidence, saved as the folder `f`.
struct FiledCase {
  FiledCase(const std::string& targetName, Finding given)
      : target(openTargets({targetName}, workerSetup()).front()), finding(std::move(given)) {
    PreparedCase prepared(finding);
    const Verdict verdict = oracle.look(target, prepared);
    REQUIRE(verdict.fault() != nullptr);
    finding.target = target.name;
    finding.targetVersion = target.description.version;
    finding.fault = *verdict.fault();
    finding.evidence = gatherEvidence(oracle, target, finding, {});
    finding.save(folder / "f", readmeOf(finding, "f"));
  }

  // The first so many commands, as a user would paste them.
  [[nodiscard]] CommandResult paste(std::size_t count = 99) const {
    const auto commands = finding.evidence.commands | std::views::take(count);
    return shell(folder, fmt::format("cd f\n{}", fmt::join(commands, "\n")));
  }
  [[nodiscard]] bool notes(std::string_view words) const {
    return contains(fmt::format("{}", fmt::join(finding.evidence.notes, "\n")), words);
  }

  ScratchFolder folder;
  Oracle oracle{workerSetup(), {}, kDefaultTimeLimit};
  TargetInfo target;
  Finding finding;
};

Finding regressionNamed(const std::string& name) {
  return Finding::load(sourcePath("corpus/regressions") / name);
}

Finding anyFinding() {
  const Case& source = trivialCase();
  return PreparedCase(source).findingOn({"command:false {}", {TargetRole::Compiler}}, {});
}

}  // namespace

TEST_CASE("Evidence names the pass of -O that miscompiles, and runs it alone", "[harness]") {
  const Finding joined = regressionNamed("opt-if-conversion-early-join");
  const FiledCase filed("spirv-opt", joined);
  const Evidence& evidence = filed.finding.evidence;
  REQUIRE(filed.finding.fault.kind == FaultKind::WrongResult);
  CHECK(evidence.commands.front() == "spirv-opt -O test.spv -o out.spv");
  CHECK(evidence.commands.back().starts_with("spirv-opt --if-conversion "));
  CHECK(filed.notes("The guilty pass is if-conversion."));
  CHECK(filed.notes("It fails under the default pipeline -O."));
  CHECK(filed.paste(1).status == 0);
  const std::string output = disassemble(moduleFromBytes(readFile(filed.folder / "f/out.spv")));
  CHECK(evidence.files.at("output.spvasm") == output);
  CHECK(contains(evidence.files.at(kOutputScript), output));
  CHECK_FALSE(findGuiltyPass(filed.oracle, filed.target, {joined.job.test, {"--ccp"}},
                             FaultKind::WrongResult, {}));
}

TEST_CASE("Evidence has Amber commands that fail as shipped", "[harness][CFGSMITH_AMBER]") {
  const auto amber = optionalSetting("CFGSMITH_AMBER");
  if (!amber) return;
  for (const auto& [name, regression] : {std::pair{std::string("spirv-opt"), "opt-ssa-lost-update"},
                                         {lavapipeTarget(), "lavapipe-value-after-loop"}}) {
    const FiledCase filed(name, regressionNamed(regression));
    const CommandResult result =
        shell(filed.folder, fmt::format("amber() {{ {} \"$@\"; }}; cd f\n{}", shellQuoted(*amber),
                                        fmt::join(filed.finding.evidence.commands, "\n")));
    CHECK(contains(result.out + result.err, "Verifier failed"));
  }
}

TEST_CASE("Evidence on spirv-cross has the GLSL that does not compile", "[harness]") {
  const FiledCase filed("spirv-cross", regressionNamed("cross-continue-outside-loop"));
  const CommandResult result = filed.paste();
  CHECK(result.status != 0);
  CHECK(contains(result.out, "continue statement only allowed in loops"));
  CHECK(filed.finding.evidence.files.at("output.comp") == readFile(filed.folder / "f/out.comp"));
  CHECK(filed.finding.evidence.files.at(kMessageFile) == result.out);
  CHECK(contains(readFile(filed.folder / "f/README.txt"), "glslang: Glslang Version"));
}

TEST_CASE("Evidence on a validator cites the specification", "[harness]") {
  const FiledCase filed("spirv-val", regressionNamed("val-entry-as-continue-target"));
  CHECK(filed.finding.evidence.commands.front().starts_with("spirv-val --target-env vulkan1."));
  CHECK(filed.notes("section 2.11.1, \"Rules for Structured Control-flow Declarations\""));
  CHECK(contains(readFile(filed.folder / "f/README.txt"), "There is no test.amber"));
  for (const std::string_view rule : namesOf(RuleSet::specification(kNewestSpirv).rules())) {
    INFO(rule);
    CHECK(sectionOfRule(rule));
  }
  CHECK(contains(*noteOnNewestSpirv(regressionNamed("lavapipe-equal-labels").job.test.module),
                 "not in SPIR-V 1.6, where it breaks ConditionalLabelsDiffer"));
}

TEST_CASE("Evidence on a command can be pasted, and spoils no file", "[harness]") {
  const ScratchFolder tools;
  const std::string tool =
      script(tools, "it's a tool", R"(echo 'error: ````' >"$1"; cat "$1"; exit 1)");
  const std::string relative = std::filesystem::relative(tool);
  for (const std::string& command :
       {"exec " + shellQuoted(tool) + " '{}'", "\"" + relative + "\" {} # remark"}) {
    FiledCase filed("command:" + command, anyFinding());
    const std::string module = readFile(filed.folder / "f/test.spv");
    const CommandResult result = filed.paste();
    CHECK((result.status == 1 && result.out == "error: ````\n"));
    CHECK(readFile(filed.folder / "f/test.spv") == module);
    CHECK(filed.finding.evidence.files.at("test.comp")
              .starts_with("// From test.spv, by spirv-cross. It still fails in the same way"));
    CHECK(contains(bugReportOf(filed.finding), "\n`````\nerror: ````\n`````\n"));
  }
}

TEST_CASE("Evidence marks GLSL that no longer fails, and runs nothing on a device", "[harness]") {
  const FiledCase lost("command:! spirv-dis {} | grep -q 'Generator: Khronos; 0'", anyFinding());
  CHECK(lost.notes("It does not fail in the same way"));
  const ScratchFolder tools;
  const std::string tool = script(tools, "device", "echo run >>\"$0.log\"; kill -SEGV $$");
  const FiledCase crash("command:" + shellQuoted(tool) + " {amber}", anyFinding());
  CHECK(crash.notes("Whether it still fails is not known"));
  CHECK(readFile(tool + ".log") == "run\n");
}

TEST_CASE("Evidence and sightings are in the README and in the Markdown", "[harness]") {
  Finding finding = anyFinding();
  finding.fault.message = "the message";
  finding.evidence = {{"tool test.spv"}, {"<b>note</b>"}, {}, {"glslang: 12"}};
  finding.sightings = {{"naga", "27", Sighting::Result::Passes}};
  finding.blame = "The optimiser is at fault.";
  finding.links = {"other-folder"};
  const std::string readme = readmeOf(finding, "f");
  const std::string report = bugReportOf(finding);
  const std::size_t instructions = instructionsOf(finding.job.test.module).size();
  for (const std::string& part : std::vector<std::string>{
           "the message", "tool test.spv", "glslang: 12", "naga (27): passes", finding.blame,
           fmt::format("Instructions: {}\n", instructions), "Shape:"})
    CHECK((contains(readme, part) && contains(report, part)));
  CHECK(contains(report, R"(- \<b\>note\</b\>)"));
  CHECK(contains(report, disassemble(finding.job.test.module)));
  CHECK((contains(readme, "other-folder") && contains(readme, "cfgsmith reduce f ")));
  CHECK(readme.ends_with("  " + KnownIssues::lineFor(finding) + "\n"));
  finding.finished = true;
  finding.isGenerated = false;
  CHECK_FALSE(contains(readmeOf(finding, "f"), "cfgsmith reduce"));
  CHECK_FALSE(contains(readmeOf(finding, "f"), "Shape:"));
}

}  // namespace cfgsmith::test
