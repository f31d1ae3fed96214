#pragma once

namespace cfgsmith {

// Makes a crash of this process print its stack to standard error.
void printStackOnCrash();
// Whether to add the names of the stack's functions, which is slow in a large driver.
void nameFramesOnCrash(bool wanted);

}  // namespace cfgsmith
