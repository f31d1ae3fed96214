#include "harness/filing/output_evidence.hpp"

#include <fmt/core.h>

#include "emit/amber.hpp"
#include "harness/filing/evidence.hpp"
#include "harness/filing/stock_commands.hpp"
#include "harness/filing/tool_versions.hpp"
#include "harness/targets/target.hpp"
#include "support/error.hpp"

namespace cfgsmith {
namespace {

void showInvalidity(Inquiry& inquiry, const std::optional<Words>& output) {
  const std::string validator = validatorBeside(inquiry.target);
  const SpirvVersion version = versionOf(output.value_or(inquiry.test().module));
  const StockCommand command{validatorLine({validator, ScratchShell::kOutput}, version)};
  inquiry.quote(command);
  inquiry.evidence.versions.push_back("cfgsmith's validator: " + spirvToolsVersion());
  if (!output || !findProgram(validator)) return;
  addVersion(inquiry, "spirv-val", validator);
  inquiry.shell.write(ScratchShell::kOutput, asBytes(*output));
  const std::optional<ProcessEnd> end = inquiry.attempt(command);
  if (end && end->succeeded()) {
    inquiry.note(
        "This release of spirv-val overlooks what is wrong with the output. cfgsmith goes by the "
        "specification's rules.");
  } else if (end) {
    inquiry.keepMessage(end->output);
  }
}

void showWrongResult(Inquiry& inquiry, const Words& output) {
  Test changed = inquiry.test();
  changed.module = output;
  if (!amberCanExpress(changed) || !inquiry.evidence.files.contains("output.spvasm")) {
    inquiry.note(
        "No stock command runs the output, as Amber cannot run this test. Compare output.spvasm "
        "with test.spvasm.");
    return;
  }
  inquiry.evidence.files[kOutputScript] =
      toAmber(changed, "The test, with the tool's output as its shader.", kBeyondFindingScripts);
  inquiry.quote({amberLineFor("amber", kOutputScript, changed)});
  inquiry.note(
      "output.amber is the test with output.spvasm as its shader, so any correct driver fails it, "
      "unless the output's behaviour is undefined and hides the bug. To try another build of the "
      "tool, put what that writes in its place.");
}

}  // namespace

std::optional<Words> keepModule(Inquiry& inquiry, const std::string& file,
                                const std::string& stem) {
  const std::optional<std::string> bytes = inquiry.shell.take(file);
  if (!bytes) return std::nullopt;
  std::optional<Words> module;
  try {
    module = moduleFromBytes(*bytes);
    std::string assembly = disassemble(*module);
    inquiry.evidence.files[stem + ".spvasm"] = std::move(assembly);
  } catch (const InputError&) {
    inquiry.evidence.files[stem + ".bin"] = *bytes;
  }
  return module;
}

std::string validatorBeside(const TargetInfo& target) {
  const std::filesystem::path named = optionsOfTarget(target.name).argument;
  if (isShellCommand(target.name) || !named.is_absolute()) return "spirv-val";
  const std::filesystem::path folder = named.parent_path();
  const std::filesystem::path beside =
      (isSharedLibrary(named) ? folder.parent_path() / "bin" : folder) / "spirv-val";
  return findProgram(beside).value_or("spirv-val");
}

void addBadOutput(Inquiry& inquiry) {
  if (!inquiry.is(FaultKind::InvalidOutput) && !inquiry.is(FaultKind::WrongResult)) return;
  const std::optional<Words> output = keepModule(inquiry, ScratchShell::kOutput, "output");
  if (inquiry.is(FaultKind::InvalidOutput)) return showInvalidity(inquiry, output);
  if (output) showWrongResult(inquiry, *output);
}

}  // namespace cfgsmith
