// A process together with all that it has started.
#pragma once

#include <sys/types.h>

#include <cstdint>

namespace cfgsmith {

// From now on, a process that this one starts stays in its tree even if it detaches itself.
void adoptOrphans();
// Kills and waits for all that this process has started, directly or not.
void endOwnDescendants();

void killTree(pid_t root);
std::uint64_t residentBytesOfTree(pid_t root);

}  // namespace cfgsmith
