#include "harness/filing/glsl_evidence.hpp"

#include <fmt/core.h>

#include "harness/filing/tool_versions.hpp"
#include "harness/oracle/output_verdict.hpp"

namespace cfgsmith {
namespace {

constexpr const char* kCross = "spirv-cross";

// Either tool may have a bug of its own, so their module counts only if it means what the test
// does.
std::string whetherGlslFails(Inquiry& inquiry, const std::string& name) {
  constexpr const char* kCompiled = "glsl.spv";
  const auto notKnown = [](std::string_view why) {
    return fmt::format("Whether it still fails is not known: {}.", why);
  };
  if (!findProgram(kGlslang)) return notKnown("there was no glslangValidator");
  const std::string line = shellLine(glslangLine({kGlslang, name, kCompiled}, inquiry.test()));
  const ProcessEnd end = inquiry.shell.run(line);
  if (end.timedOut) return notKnown("time ran out");
  addVersion(inquiry, "glslang", kGlslang);
  const std::optional<Words> module = inquiry.shell.takeModule(kCompiled);
  if (!end.succeeded() || !module) return notKnown("glslang does not compile it");
  Job job = inquiry.finding.job;
  job.test.module = *module;
  if (outputError(*module) || !verdictOfInterpreter(job.test).passed())
    return notKnown("once compiled, it is not seen to give the test's expected result");
  const std::optional<bool> fails = inquiry.failsOn(std::move(job));
  if (!fails) return notKnown("it could not be tried safely, or the result settled nothing");
  return fmt::format("It {} in the same way once compiled with: {}",
                     *fails ? "still fails" : "does not fail", line);
}

}  // namespace

void addGlsl(Inquiry& inquiry) {
  constexpr Seconds kLongestTranslation{1};
  // For spirv-cross the GLSL is the output, and no GLSL stands for an invalid module.
  if (familyOf(inquiry.target.name) == kCross || inquiry.is(FaultKind::AcceptsInvalid) ||
      !findProgram(kCross))
    return;
  const std::string name = glslFileName("test", inquiry.test().stage());
  const ProcessEnd end = inquiry.shell.run(
      shellLine(toGlslLine({kCross, ScratchShell::kModule, name})), kLongestTranslation);
  const std::optional<std::string> glsl = inquiry.shell.take(name);
  if (!end.succeeded() || !glsl) {
    if (!end.timedOut) inquiry.note("There is no GLSL, as spirv-cross cannot translate the test.");
    return;
  }
  addVersion(inquiry, kCross, kCross, "--revision");
  inquiry.shell.write(name, *glsl);
  const std::string mark = whetherGlslFails(inquiry, name);
  inquiry.evidence.files[name] =
      fmt::format("// From test.spv, by spirv-cross. {}\n{}", mark, *glsl);
  inquiry.note(fmt::format("{} is the test as GLSL. {}", name, mark));
}

}  // namespace cfgsmith
