#pragma once

#include "cli/options.hpp"

namespace cfgsmith::cli {

SubcommandEntry generateCommand();
SubcommandEntry runCommand();

}  // namespace cfgsmith::cli
