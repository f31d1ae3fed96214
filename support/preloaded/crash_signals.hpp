// What a worker and the library that is preloaded into a crashing tool have in common.
#pragma once

#include <execinfo.h>

#include <csignal>

namespace cfgsmith {

inline constexpr int kMostFrames = 32;
// The variable that names the file into which the library writes a stack.
inline constexpr const char* kStackFileVariable = "CFGSMITH_STACK_FILE";

// The handler runs on a stack of its own, and once: a second crash, or a raise(), ends the process.
// It leaves alone a signal that has a handler already, unless that is to be replaced.
inline void handleCrashes(void (*handler)(int, siginfo_t*, void*), bool replaceOthers) {
  // The first backtrace allocates, so it must not be the one in the handler.
  void* warmUp = nullptr;
  backtrace(&warmUp, 1);
  static char spareStack[1 << 18];
  const stack_t stack{spareStack, 0, sizeof(spareStack)};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_sigaction = handler;
  action.sa_flags = static_cast<int>(SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESETHAND);
  constexpr int kSignals[]{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
  for (const int signal : kSignals) {
    struct sigaction present{};
    sigaction(signal, nullptr, &present);
    if (replaceOthers || present.sa_handler == SIG_DFL) sigaction(signal, &action, nullptr);
  }
}

}  // namespace cfgsmith
