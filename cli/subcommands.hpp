#pragma once

#include "cli/options.hpp"

namespace cfgsmith::cli {

SubcommandEntry generateCommand();
SubcommandEntry runCommand();
SubcommandEntry checkCommand();
SubcommandEntry emitCommand();
SubcommandEntry traceCommand();
SubcommandEntry statsCommand();
SubcommandEntry targetsCommand();
SubcommandEntry fuzzCommand();
SubcommandEntry replayCommand();
SubcommandEntry reportCommand();
SubcommandEntry mergeCommand();
SubcommandEntry corpusCommand();
SubcommandEntry workerCommand();

// What `replay` does with no options.
Exit replayFindings(const std::vector<std::string>& folders);

}  // namespace cfgsmith::cli
