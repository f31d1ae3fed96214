#include "harness/filing/inquiry.hpp"

#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <re2/re2.h>

#include "harness/filing/evidence.hpp"
#include "harness/oracle/replay.hpp"
#include "harness/targets/stack.hpp"
#include "support/preloaded/crash_signals.hpp"
#include "support/preloads.hpp"
#include "support/text.hpp"

namespace cfgsmith {
namespace {

constexpr const char* kRawStack = "stack";

std::string textOf(const StockCommand& command) {
  return shellLine(command.line, command.settings) + command.redirection;
}

// AddressSanitizer refuses to start after another library, unless it is told not to mind.
std::string askingForStack(const std::string& line) {
  return fmt::format(
      R"(export LD_PRELOAD="{}${{LD_PRELOAD:+:$LD_PRELOAD}}" {}="$PWD/{}" RUST_BACKTRACE=1 )"
      R"(ASAN_OPTIONS="$ASAN_OPTIONS:verify_asan_link_order=0"; {})",
      pathOfStackWriter(), kStackFileVariable, kRawStack, line);
}

bool reachesDevice(const TargetInfo& target) {
  return target.description.hardware || isRemote(target.name);
}

}  // namespace

Inquiry::Inquiry(Oracle& asking, const TargetInfo& accused, const Finding& subject,
                 const Deadline& end)
    : oracle(asking),
      target(accused),
      finding(subject),
      deadline(end),
      shell(asking.setup(), subject.job.test.module, end) {}

void Inquiry::quote(StockCommand command) {
  if (is(FaultKind::Hang)) command.line.insert(command.line.begin(), {"timeout", "20"});
  evidence.commands.push_back(textOf(command));
}

std::optional<ProcessEnd> Inquiry::attempt(const StockCommand& command) const {
  if (is(FaultKind::Hang) || reachesDevice(target)) return std::nullopt;
  const std::string line = textOf(command);
  ProcessEnd end = shell.run(is(FaultKind::Crash) ? askingForStack(line) : line);
  return end.timedOut ? std::nullopt : std::optional(std::move(end));
}

std::optional<ProcessEnd> Inquiry::demonstrate(const StockCommand& command) {
  quote(command);
  // An earlier attempt may have left one.
  std::ignore = shell.take(kRawStack);
  std::optional<ProcessEnd> end = attempt(command);
  if (!end) return end;
  const bool failed = !end->succeeded() || crashed(*end);
  if (failed) keepMessage(withNamedFrames(end->output, FilesAre::Here));
  if (const std::string stack = shell.take(kRawStack).value_or(""); failed && !stack.empty())
    evidence.files[kStackFile] = printable(withNamedFrames(stack, FilesAre::Here));
  if (failed != (is(FaultKind::Crash) || is(FaultKind::RejectsValid)) &&
      !is(FaultKind::WrongResult))
    note("When cfgsmith tried the command above, it did not end as the finding says.");
  return end;
}

void Inquiry::keepMessage(std::string output) {
  // What differs from run to run: addresses, and the numbers of processes and threads.
  static const RE2 kAddress(R"(\b0x[0-9a-f]{12,16}\b)", RE2::Latin1);
  static const RE2 kProcess(R"((==|thread '[^'\n]*' \()\d+(==|\)))", RE2::Latin1);
  RE2::GlobalReplace(&output, kAddress, "0x...");
  RE2::GlobalReplace(&output, kProcess, R"(\1...\2)");
  // The shell's word on how it ended is not the tool's.
  if (is(FaultKind::Crash) &&
      absl::StripAsciiWhitespace(output) == firstLine(finding.fault.message))
    return;
  if (!absl::StripAsciiWhitespace(output).empty()) evidence.files[kMessageFile] = printable(output);
}

std::optional<bool> Inquiry::failsOn(Job job) const {
  const bool mayResetDevice =
      reachesDevice(target) && (is(FaultKind::Crash) || is(FaultKind::Hang));
  if (mayResetDevice || deadline.passed()) return std::nullopt;
  Finding changed = finding;
  changed.job = std::move(job);
  PreparedCase prepared(changed);
  const Deadline usualStop = std::exchange(oracle.stop, deadline);
  const Verdict verdict =
      oracle.look(target, prepared, oracle.patienceFor(target, kFirstLookPatience));
  oracle.stop = usualStop;
  const Replay::Result result = resultOf(changed, verdict);
  if (result == Replay::Result::StillFails) return true;
  const bool isSteady = !finding.flaky && finding.earlier.empty();
  const bool wasHurried =
      verdict.fault() && verdict.fault()->circumstance == Fault::Circumstance::ShortWait;
  if (result == Replay::Result::NotRun || !isSteady || wasHurried) return std::nullopt;
  return false;
}

}  // namespace cfgsmith
