#include "harness/execution/crash_handler.hpp"

#include <execinfo.h>
#include <unistd.h>

#include <array>
#include <csignal>

#define BACKWARD_HAS_DW 1
#include <backward.hpp>

namespace cfgsmith {
namespace {

constexpr int kFrames = 24;

volatile std::sig_atomic_t namesWanted = 0;
volatile std::sig_atomic_t firstSignal = 0;

void dieOfFirstSignal(int = 0) {
  std::signal(firstSignal, SIG_DFL);
  raise(firstSignal);
}

void printNames() {
  backward::StackTrace stack;
  stack.load_here(kFrames);
  backward::TraceResolver resolver;
  resolver.load_stacktrace(stack);
  for (std::size_t index = 0; index < stack.size(); ++index) {
    const backward::ResolvedTrace frame = resolver.resolve(stack[index]);
    const std::string& name = frame.object_function;
    if (name.empty() || name.find("cfgsmith::") != std::string::npos ||
        name.starts_with("backward::"))
      continue;
    const std::string place = frame.source.line == 0
                                  ? ""
                                  : frame.source.filename + ":" + std::to_string(frame.source.line);
    std::fprintf(stderr, "#%zu in %s %s\n", index, name.c_str(), place.c_str());
  }
}

// The addresses need no heap, so they come first. Finding names may crash or block on a damaged
// one.
void reportCrash(int signal) {
  if (firstSignal == 0) {
    firstSignal = signal;
    std::array<void*, kFrames> frames{};
    const int count = backtrace(frames.data(), frames.size());
    backtrace_symbols_fd(frames.data() + 1, count - 1, STDERR_FILENO);
    std::signal(SIGALRM, dieOfFirstSignal);
    alarm(1);
    if (namesWanted != 0) printNames();
  }
  dieOfFirstSignal();
}

}  // namespace

void printStackOnCrash() {
  // The first backtrace allocates, so it must not be the one in the handler.
  std::array<void*, 1> warmUp{};
  backtrace(warmUp.data(), 1);
  static std::array<char, 1 << 20> spareStack;
  const stack_t stack{spareStack.data(), 0, spareStack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_handler = reportCrash;
  action.sa_flags = SA_ONSTACK | SA_NODEFER;
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP})
    sigaction(signal, &action, nullptr);
}

void nameFramesOnCrash(bool wanted) { namesWanted = wanted ? 1 : 0; }

}  // namespace cfgsmith
