#include "harness/targets/tool.hpp"

#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>
#include <fcntl.h>
#include <re2/re2.h>
#include <unistd.h>

#include <spirv/unified1/spirv.hpp>

#include "harness/oracle/expectation.hpp"
#include "harness/targets/signature.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/process_tree.hpp"
#include "support/text.hpp"

namespace cfgsmith {
namespace {

// A user's command or wrapper may quote a path any way, or not at all, so none may need quoting.
// A folder whose name does is reached through a descriptor that stays open.
std::filesystem::path plainPathTo(const std::filesystem::path& folder) {
  if (shellQuoted(folder.string()) == folder.string()) return folder;
  return fmt::format("/proc/{}/fd/{}", getpid(), open(folder.c_str(), O_RDONLY | O_CLOEXEC));
}

}  // namespace

Tool::Tool(const TargetOptions& options, const std::string& defaultProgram)
    : program_(options.argument.empty() ? defaultProgram : options.argument),
      scratch_(plainPathTo(options.scratch)) {
  if (!findProgram(program_)) throw InputError("cannot find the program {}", program_);
}

std::string Tool::version(const std::string& flag) const {
  const ProcessEnd end = runProcess({program_, flag}, Deadline(Seconds(2)));
  return end.succeeded() && !end.output.empty()
             ? end.output.substr(0, std::min<std::size_t>(end.output.find('\n'), 200))
             : "version unknown";
}

std::string Tool::freshFile(std::string_view name) const {
  std::filesystem::remove(scratch_ / name);
  return scratch_ / name;
}

std::string Tool::fileWith(std::string_view name, std::string_view contents) const {
  std::string path = freshFile(name);
  writeFile(path, contents);
  return path;
}

ProcessEnd Tool::runToEnd(const std::vector<std::string>& command) {
  if (const auto server = servers_.find(command[0]); server != servers_.end()) {
    if (auto end = server->second.run(command)) return *end;
  }
  ProcessEnd end = Process(command, Process::Group::Parents).finish({});
  endOwnDescendants();
  return end;
}

Outcome Tool::step(const Stage& stage, const std::vector<std::string>& command) {
  announce(stage);
  ProcessEnd end = runToEnd(command);
  // The scratch folder differs from run to run, and is gone by the time anyone reads this.
  absl::StrReplaceAll({{scratch_.string() + "/", ""}}, &end.output);
  lastExitCode = end.exitCode;
  // A sanitizer may exit with any status, 0 included.
  const bool sanitized = hasSanitizerReport(end.output);
  if (end.succeeded() && !sanitized) return {Outcome::Status::Done, end.output};
  // A shell, as in a wrapper script, reports its child's signal as 128 more.
  const bool relayed = end.exitCode > 128 && end.exitCode < 128 + 32;
  const int signal = relayed ? end.exitCode - 128 : end.signal;
  // A Rust program that panics exits by itself, with this status.
  const bool panicked = end.exitCode == 101 && absl::StrContains(end.output, "panicked at");
  Outcome outcome =
      signal != 0 || panicked || sanitized
          ? crashOutcome(signal, end.output)
          : Outcome{Outcome::Status::Rejected, end.output, messageSignature(end.output)};
  outcome.stage = stage;
  return outcome;
}

Outcome Tool::collectModule(const Test& test, const std::string& path) const {
  announce({"validating the output", Stage::Actor::Cfgsmith});
  Outcome outcome;
  try {
    outcome.words = moduleFromBytes(readFile(path));
    outcome.message = outputError(outcome.words).value_or("");
  } catch (const InputError& error) {
    outcome.message = std::filesystem::exists(path) ? error.what() : "it wrote no output";
  }
  if (!outcome.message.empty())
    return {Outcome::Status::BadOutput, outcome.message, messageSignature(outcome.message)};
  if (test.features.has(Feature::Ballots) &&
      withoutReconvergenceMode(outcome.words) == outcome.words)
    return {Outcome::Status::Skipped, "it dropped maximal reconvergence"};
  return outcome;
}

Outcome Tool::translation(const Test& test, Outcome outcome, const std::string& path) const {
  if (outcome.status != Outcome::Status::Done) return unlessDeclined(std::move(outcome));
  outcome = collectModule(test, path);
  const auto isSpecId = [](const Instruction& instruction) {
    return instruction.op == spv::OpDecorate && instruction.operands[1] == spv::DecorationSpecId;
  };
  // Their defaults take other paths than the test's, on purpose.
  if (outcome.status == Outcome::Status::Done && !test.specialization.empty() &&
      std::ranges::none_of(instructionsOf(outcome.words), isSpecId))
    return {Outcome::Status::Skipped, "it fixed the specialisation constants"};
  return outcome;
}

bool Tool::lacksReconvergence(const Outcome& outcome) {
  static const RE2 kUnknown(
      "execution mode operand: 6023|extension not supported: GL_EXT_maximal_reconvergence",
      RE2::Latin1);
  return outcome.status == Outcome::Status::Rejected &&
         RE2::PartialMatch(outcome.message, kUnknown);
}

Outcome Tool::unlessDeclined(Outcome outcome) {
  static const RE2 kAdmits("(?i)internal (compiler )?error|assertion", RE2::Latin1);
  static const RE2 kDeclines("(?i)(un|not (yet |currently )?)(supported|implemented)", RE2::Latin1);
  if (outcome.status == Outcome::Status::Rejected &&
      RE2::PartialMatch(outcome.signature, kDeclines) &&
      !RE2::PartialMatch(outcome.message, kAdmits))
    return {Outcome::Status::Skipped, outcome.signature};
  return outcome;
}

}  // namespace cfgsmith
