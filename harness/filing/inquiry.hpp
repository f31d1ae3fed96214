#pragma once

#include "harness/filing/scratch_shell.hpp"
#include "harness/oracle/oracle.hpp"
#include "harness/targets/command_lines.hpp"

namespace cfgsmith {

// A command of a finding's folder.
struct StockCommand {
  CommandLine line;
  Settings settings;
  std::string redirection;
};

// The evidence on one finding while it is gathered, and the experiments that it comes from.
class Inquiry {
 public:
  Inquiry(Oracle& asking, const TargetInfo& accused, const Finding& subject, const Deadline& end);

  [[nodiscard]] const Test& test() const { return finding.job.test; }
  [[nodiscard]] bool is(FaultKind kind) const { return finding.fault.kind == kind; }

  // Adds a command without trying it. One that is to hang gets a time limit.
  void quote(StockCommand command);
  // Runs a command, unless that would mean waiting out a hang or endangering a device.
  [[nodiscard]] std::optional<ProcessEnd> attempt(const StockCommand& command) const;
  // Does both for the command that shows the fault, and keeps its message and a crash's stack.
  std::optional<ProcessEnd> demonstrate(const StockCommand& command);
  void keepMessage(std::string output);
  void note(std::string sentences) { evidence.notes.push_back(std::move(sentences)); }

  // Whether the target fails in the same way on another job. A hang gets only a short wait. Nothing
  // if it could not be asked, or if its answer settles nothing.
  [[nodiscard]] std::optional<bool> failsOn(Job job) const;

  Oracle& oracle;
  const TargetInfo& target;
  const Finding& finding;
  const Deadline deadline;
  const ScratchShell shell;
  Evidence evidence;
};

}  // namespace cfgsmith
