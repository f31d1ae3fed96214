#pragma once

#include <map>

#include "harness/targets/command_lines.hpp"
#include "harness/targets/target.hpp"
#include "support/fork_server.hpp"

namespace cfgsmith {

// A target that runs other programs. They share the worker's fate, so a hang needs no care here.
class Tool : public Target {
 protected:
  // Throws an InputError if the program is missing.
  Tool(const TargetOptions& options, const std::string& defaultProgram);

  [[nodiscard]] const std::string& program() const { return program_; }
  // The first line that the program prints for this flag.
  [[nodiscard]] std::string version(const std::string& flag = "--version") const;

  // Has step() fork a program that leaves nothing running, rather than start it each time.
  void keepLoaded(const std::string& program) { servers_.try_emplace(program, program); }

  // The path of a scratch file that does not exist yet, or that holds these contents. It has no
  // character that a shell would treat specially.
  [[nodiscard]] std::string freshFile(std::string_view name) const;
  [[nodiscard]] std::string fileWith(std::string_view name, std::string_view contents) const;

  // Done if it exits with 0, Crashed after a signal, a panic or a sanitizer's report, and otherwise
  // Rejected. Whatever it leaves running is killed.
  Outcome step(const Stage& stage, const std::vector<std::string>& command);
  // Done with the module in the file, or BadOutput. Skipped if the test asks for maximal
  // reconvergence and the module does not, as its ballots then have no one right result.
  Outcome collectModule(const Test& test, const std::string& path) const;

  // The same for what `outcome` was to write, from a tool that need not take or keep all of SPIR-V.
  Outcome translation(const Test& test, Outcome outcome, const std::string& path) const;
  // A tool that says that it lacks something has no bug to report, so that is Skipped.
  static Outcome unlessDeclined(Outcome outcome);

  // Whether it failed because it predates maximal reconvergence.
  static bool lacksReconvergence(const Outcome& outcome);

  int lastExitCode = 0;

 private:
  ProcessEnd runToEnd(const std::vector<std::string>& command);

  std::string program_;
  std::filesystem::path scratch_;
  std::map<std::string, ForkServer> servers_;
};

}  // namespace cfgsmith
