// The libraries of support/preloaded. Each path is for LD_PRELOAD, and lasts as long as this
// process.
#pragma once

#include <string>

namespace cfgsmith {

std::string pathOfForkLoop();
std::string pathOfStackWriter();

}  // namespace cfgsmith
