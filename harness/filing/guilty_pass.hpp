#pragma once

#include "harness/filing/scratch_shell.hpp"
#include "harness/oracle/oracle.hpp"
#include "harness/targets/command_lines.hpp"

namespace cfgsmith {

// The pass of spirv-opt's that crashes, hangs or fails, or that spoils the module.
struct GuiltyPass {
  std::string name;  // As spirv-opt calls it, such as `if-conversion`.
  std::string flag;  // That runs it alone.
  bool failsAloneOnTest = false;
  // If not, the module that it was given, provided that it fails alone on that.
  std::optional<Words> failsAloneOn;
};

// For a job on which a spirv-opt target has a fault of this kind. Nothing if that does not recur,
// if the interpreter cannot tell, or if time runs out. A hang gets only short waits.
std::optional<GuiltyPass> findGuiltyPass(const Oracle& oracle, const TargetInfo& optimiser,
                                         const Job& job, FaultKind kind, const Deadline& deadline);

// What the target runs for a module in the shell's folder: with kSkipValidation if it needs that.
CommandLine optimiserLineFor(const ScratchShell& shell, const ToolCall& call,
                             const std::vector<std::string>& steps);

}  // namespace cfgsmith
