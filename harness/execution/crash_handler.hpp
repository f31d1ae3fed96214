#pragma once

namespace cfgsmith {

// Makes a crash of this process print its stack's addresses to standard error.
void printStackOnCrash();

}  // namespace cfgsmith
