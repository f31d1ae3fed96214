#include <ios>

#include "cli/output.hpp"
#include "cli/subcommands.hpp"
#include "harness/report/versions.hpp"

int main(int argc, char** argv) {
  using namespace cfgsmith::cli;
  // Standard input is read through streams alone, and output never is.
  std::ios::sync_with_stdio(false);
  try {
    std::vector<SubcommandEntry> entries;
    for (const auto make : {generateCommand, runCommand, checkCommand, statsCommand, emitCommand,
                            traceCommand, targetsCommand, fuzzCommand, replayCommand, reduceCommand,
                            reportCommand, mergeCommand, corpusCommand, workerCommand}) {
      entries.push_back(make());
    }
    const Exit status = dispatch(std::move(entries), cfgsmith::versions, argc, argv);
    flush();
    return static_cast<int>(status);
  } catch (const std::exception& error) {
    say("cfgsmith: {}", error.what());
    return static_cast<int>(Exit::BadInput);
  }
}
