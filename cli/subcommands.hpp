#pragma once

#include "cli/options.hpp"

namespace cfgsmith::cli {

class LimitOptions;

SubcommandEntry generateCommand();
SubcommandEntry runCommand();
SubcommandEntry checkCommand();
SubcommandEntry emitCommand();
SubcommandEntry traceCommand();
SubcommandEntry statsCommand();
SubcommandEntry targetsCommand();
SubcommandEntry fuzzCommand();
SubcommandEntry replayCommand();
SubcommandEntry reduceCommand();
SubcommandEntry reportCommand();
SubcommandEntry mergeCommand();
SubcommandEntry corpusCommand();
SubcommandEntry workerCommand();

// What `replay` does.
Exit replayFindings(const std::vector<std::string>& folders,
                    const std::vector<std::string>& targets, const LimitOptions& limits);

}  // namespace cfgsmith::cli
