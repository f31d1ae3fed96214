#include "harness/filing/stock_commands.hpp"

#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <re2/re2.h>

#include "emit/amber.hpp"
#include "harness/filing/optimiser_evidence.hpp"
#include "harness/filing/output_evidence.hpp"
#include "harness/filing/tool_versions.hpp"
#include "harness/targets/routes.hpp"
#include "harness/targets/signature.hpp"
#include "harness/targets/target.hpp"
#include "spirv/validation.hpp"
#include "support/text.hpp"

namespace cfgsmith {
namespace {

constexpr const char* kTestScript = "test.amber";

ToolCall callOfTarget(const Inquiry& inquiry, const std::string& output = ScratchShell::kOutput) {
  return {programOfTarget(inquiry.target.name), ScratchShell::kModule, output};
}

// Nothing here may run a script that the folder lacks.
bool provideScript(Inquiry& inquiry) {
  if (!inquiry.finding.hasAmberScript()) {
    inquiry.note("No stock command shows this bug, as Amber cannot run the test.");
    return false;
  }
  inquiry.shell.write(kTestScript, toAmber(inquiry.test(), "", kBeyondFindingScripts));
  return true;
}

void showOnValidator(Inquiry& inquiry) {
  const std::string named = optionsOfTarget(inquiry.target.name).argument;
  const bool isLibrary = named.empty() || isSharedLibrary(named);
  const std::string program = isLibrary ? validatorBeside(inquiry.target) : named;
  const StockCommand command{
      validatorLine({program, ScratchShell::kModule}, versionOf(inquiry.test().module))};
  if (findProgram(program)) {
    inquiry.demonstrate(command);
  } else {
    inquiry.quote(command);
  }
  if (isLibrary) {
    addVersion(inquiry, "spirv-val", program);
    inquiry.note("cfgsmith called the library, so use the spirv-val of the same release.");
  }
  if (inquiry.is(FaultKind::AcceptsInvalid))
    inquiry.note("The bug is that the command succeeds, and prints nothing.");
}

// The worker's own message has the stack, so Amber need not be run.
void showOnDriver(Inquiry& inquiry) {
  if (!provideScript(inquiry)) return;
  const std::string family = familyOf(inquiry.target.name);
  const TargetOptions options = optionsOfTarget(inquiry.target.name);
  StockCommand command{amberLineFor("amber", kTestScript, inquiry.test())};
  if (options.device > 0U)
    command.line.insert(command.line.end() - 1, {"-D", std::to_string(*options.device)});
  if (family == "radv") {
    command.settings = radvSettings(options.argument);
    inquiry.note("RADV only compiles for a forced family, so disregard the script's expectations.");
  } else if (family == "remote") {
    inquiry.note("Run the command on the machine that has the device.");
  } else {
    command.settings =
        options.argument.empty() ? inheritedDriverSettings() : driverSettings(options.argument);
  }
  inquiry.quote(command);
}

void showOnAmber(Inquiry& inquiry) {
  if (!provideScript(inquiry)) return;
  const std::string program = programOfTarget(inquiry.target.name);
  inquiry.demonstrate(
      {amberLineFor(program, kTestScript, inquiry.test()), inheritedDriverSettings()});
}

// Of the translations, the one that fails by itself, if any does.
std::optional<StockCommand> failingTranslation(const Inquiry& inquiry, const std::string& glsl) {
  if (inquiry.is(FaultKind::WrongResult) || inquiry.is(FaultKind::InvalidOutput))
    return std::nullopt;
  const Fault& fault = inquiry.finding.fault;
  for (const auto& [language, line] :
       {std::pair{"to GLSL", toGlslLine(callOfTarget(inquiry, glsl))},
        {"to HLSL", toHlslLine(callOfTarget(inquiry, "out.hlsl"))},
        {"to MSL", toMslLine(callOfTarget(inquiry, "out.metal"))}}) {
    const std::optional<ProcessEnd> end = inquiry.attempt({line});
    if (end ? crashed(*end) ||
                  (!end->succeeded() && messageSignature(end->output) == fault.signature)
            : firstLine(fault.message).ends_with(language))
      return StockCommand{line};
  }
  return std::nullopt;
}

// Shows a fault that lies in the text that a translator writes, or in what is made of that.
void showRoundTrip(Inquiry& inquiry, const RouteLines& lines, const std::string& text,
                   const Settings& settings = {}) {
  const auto prepare = [&](const StockCommand& command) {
    inquiry.quote(command);
    return inquiry.attempt(command);
  };
  prepare({lines.write, settings});
  if (lines.adapt) prepare({*lines.adapt});
  const bool usesGlslang = lines.read[0] == kGlslang;
  if (usesGlslang) addVersion(inquiry, "glslang", kGlslang);
  const StockCommand compile{lines.read, usesGlslang ? Settings() : settings};
  const std::optional<ProcessEnd> compiled =
      inquiry.is(FaultKind::InvalidOutput) ? prepare(compile) : inquiry.demonstrate(compile);
  if (auto written = inquiry.shell.take(text))
    inquiry.evidence.files["output" + text.substr(text.find('.'))] = std::move(*written);
  if (!compiled) return;
  if (compiled->succeeded()) return addBadOutput(inquiry);
  inquiry.keepMessage(compiled->output);
}

// Returns false if the fault is the first route's.
bool showLaterRoute(Inquiry& inquiry, const Settings& settings = {}) {
  const LaterRoute* const route = laterRouteOf(inquiry.target.name, inquiry.finding.fault);
  if (route == nullptr) return false;
  const std::string text = textFileOn(*route, inquiry.test());
  const RouteLines lines = route->lines(callOfTarget(inquiry), text, inquiry.test());
  const StockCommand write{lines.write, settings};
  if (const auto end = inquiry.attempt(write); end && !end->succeeded()) {
    inquiry.demonstrate(write);
  } else {
    showRoundTrip(inquiry, lines, text, settings);
  }
  return true;
}

void showOnCross(Inquiry& inquiry) {
  if (showLaterRoute(inquiry)) return;
  const std::string glsl = glslFileName("out", inquiry.test().stage());
  if (const auto failing = failingTranslation(inquiry, glsl)) {
    inquiry.demonstrate(*failing);
    return;
  }
  showRoundTrip(inquiry,
                {toGlslLine(callOfTarget(inquiry, glsl)), std::nullopt,
                 glslangLine({kGlslang, glsl, ScratchShell::kOutput}, inquiry.test())},
                glsl);
}

// It gets copies, as it may change its input. If it names a file in the folder where it was given,
// it goes back there, and reaches the finding's folder by a descriptor, which suits any quoting.
void showOnCommand(Inquiry& inquiry) {
  static const RE2 kSimple(R"([\w./][\w./+-]*( +[\w./:=,+-]+)*)", RE2::Latin1);
  const std::string text = optionsOfTarget(inquiry.target.name).argument;
  if (text.contains("{amber}") && !provideScript(inquiry)) return;
  for (const auto& [placeholder, copy] :
       {std::pair{"{}", CommandLine{"cp", ScratchShell::kModule, "in.spv"}},
        {"{amber}", {"cp", kTestScript, "in.amber"}}}) {
    if (!text.contains(placeholder)) continue;
    inquiry.evidence.commands.push_back(shellLine(copy));
    std::ignore = inquiry.shell.run(shellLine(copy));
  }
  const bool goesBack = namesRelativePath(text);
  const std::string folder = goesBack ? "/dev/fd/9/" : "";
  const std::string script =
      filledIn(text, folder + "in.spv", folder + "in.amber", folder + ScratchShell::kOutput);
  StockCommand command{{"sh", "-c", script}};
  if (goesBack) {
    command.line.back().insert(
        0, fmt::format("cd {} || exit; ", shellQuoted(std::filesystem::current_path().string())));
    command.redirection = " 9<.";
    inquiry.note("The command runs where cfgsmith did, and /dev/fd/9 is this folder.");
  } else if (RE2::FullMatch(script, kSimple) && findProgram(script.substr(0, script.find(' ')))) {
    command.line = absl::StrSplit(script, ' ', absl::SkipEmpty());
  }
  inquiry.demonstrate(command);
  if (text.contains("{out}")) addBadOutput(inquiry);
}

void showOnNaga(Inquiry& inquiry) {
  if (showLaterRoute(inquiry, nagaSettings())) return;
  inquiry.demonstrate({nagaLine(callOfTarget(inquiry), inquiry.test()), nagaSettings()});
  addBadOutput(inquiry);
}

void showOnTint(Inquiry& inquiry) {
  inquiry.demonstrate({tintLine(callOfTarget(inquiry))});
  addBadOutput(inquiry);
}

}  // namespace

void addStockCommands(Inquiry& inquiry) {
  static const std::map<std::string, void (*)(Inquiry&)> kByFamily{
      {"spirv-val", showOnValidator}, {"vulkan", showOnDriver}, {"radv", showOnDriver},
      {"remote", showOnDriver},       {"amber", showOnAmber},   {"spirv-opt", addOptimiserEvidence},
      {"spirv-cross", showOnCross},   {"naga", showOnNaga},     {"tint", showOnTint},
      {"command", showOnCommand}};
  kByFamily.at(familyOf(inquiry.target.name))(inquiry);
  if (!inquiry.finding.earlier.empty())
    inquiry.note("A stock command runs only this test, so it is unlikely to show the bug.");
}

CommandLine amberLineFor(const std::string& program, const std::string& script, const Test& test) {
  CommandLine line = amberLine({program, script}, test);
  if (mayBeValidatorBug(validationError(test.module).value_or("")))
    line.insert(line.end() - 1, kAmberSkipValidation);
  return line;
}

}  // namespace cfgsmith
