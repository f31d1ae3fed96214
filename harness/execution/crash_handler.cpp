#include "harness/execution/crash_handler.hpp"

#include <unistd.h>

#include <array>

#include "support/preloaded/crash_signals.hpp"

namespace cfgsmith {
namespace {

// The heap may be damaged, so naming the addresses is left to whoever reads them.
void reportCrash(int signal, siginfo_t*, void*) {
  std::array<void*, kMostFrames> frames{};
  const int count = backtrace(frames.data(), frames.size());
  backtrace_symbols_fd(frames.data() + 1, count - 1, STDERR_FILENO);
  raise(signal);
}

}  // namespace

void printStackOnCrash() { handleCrashes(reportCrash, true); }

}  // namespace cfgsmith
