#include "runner/program/system.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "runner/text_lines.hpp"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>
#else
#include <sys/resource.h>
#include <unistd.h>
#endif
#ifdef __GLIBC__
#include <execinfo.h>
#endif

namespace cfgsmith::runner {
namespace {

constexpr int kCrashStatus = 3;

int replies = 1;

[[noreturn]] void endInCrash(const char* cause) {
  for (const std::string_view part : {{"\n"}, kCrashNotice, {cause}, {"\n"}}) sendText(part);
  endProcess(kCrashStatus);
}

}  // namespace

void claimStandardStreams() {
  replies = dup(1);
  dup2(1, 2);
#ifdef _WIN32
  _setmode(0, _O_BINARY);
  _setmode(replies, _O_BINARY);
  SetStdHandle(STD_ERROR_HANDLE, GetStdHandle(STD_OUTPUT_HANDLE));
#endif
}

void sendText(std::string_view text) {
  while (!text.empty()) {
    const auto written = write(replies, text.data(), static_cast<unsigned>(text.size()));
    if (written < 0 && errno != EINTR) endProcess(1);
    if (written > 0) text.remove_prefix(static_cast<std::size_t>(written));
  }
}

std::string receiveText() {
  std::array<char, 1 << 14> chunk;
  for (;;) {
    const auto size = read(0, chunk.data(), static_cast<unsigned>(chunk.size()));
    if (size >= 0) return {chunk.data(), static_cast<std::size_t>(size)};
    if (errno != EINTR) return {};
  }
}

#ifdef _WIN32

namespace {

// The place is written as glibc writes a frame, which is how a campaign reads it.
LONG WINAPI onException(EXCEPTION_POINTERS* exception) {
  const auto* const address = static_cast<char*>(exception->ExceptionRecord->ExceptionAddress);
  HMODULE module = nullptr;
  std::array<char, MAX_PATH> path{};
  std::array<char, MAX_PATH + 64> text{};
  if (GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, address, &module) &&
      GetModuleFileNameA(module, path.data(), MAX_PATH - 1) > 0) {
    const char* const slash = std::strrchr(path.data(), '\\');
    std::snprintf(text.data(), text.size(), "\n%s(+0x%x)[0x0]\n", slash ? slash + 1 : path.data(),
                  static_cast<unsigned>(address - reinterpret_cast<char*>(module)));
    sendText(text.data());
  }
  std::snprintf(text.data(), text.size(), "Exception 0x%08lx",
                exception->ExceptionRecord->ExceptionCode);
  endInCrash(text.data());
}

}  // namespace

void reportCrashes() {
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
  _set_error_mode(_OUT_TO_STDERR);
  // Room for the handler when the stack overflows.
  ULONG spare = 1 << 16;
  SetThreadStackGuarantee(&spare);
  SetUnhandledExceptionFilter(onException);
  std::signal(SIGABRT, [](int) { endInCrash("Aborted"); });
  std::atexit([] { endInCrash("It exited"); });
}

void endProcess(int status) {
  TerminateProcess(GetCurrentProcess(), static_cast<UINT>(status));
  std::_Exit(status);
}

#else

namespace {

// Named here, as strsignal is not safe in a handler and differs between systems.
constexpr std::array<std::pair<int, const char*>, 6> kCrashSignals{
    {{SIGSEGV, "Segmentation fault"},
     {SIGBUS, "Bus error"},
     {SIGILL, "Illegal instruction"},
     {SIGFPE, "Floating point exception"},
     {SIGABRT, "Aborted"},
     {SIGTRAP, "Trace/breakpoint trap"}}};

#ifdef __GLIBC__
std::array<void*, 24> frames;
#endif

void onCrashSignal(int signal) {
#ifdef __GLIBC__
  const int count = backtrace(frames.data(), frames.size());
  sendText("\n");
  backtrace_symbols_fd(frames.data() + 1, count - 1, replies);
#endif
  for (const auto& [number, name] : kCrashSignals) {
    if (number == signal) endInCrash(name);
  }
}

}  // namespace

void reportCrashes() {
#ifdef __GLIBC__
  // The first backtrace allocates, so it must not be the one in the handler.
  backtrace(frames.data(), 1);
#endif
  const rlimit noCores{};
  setrlimit(RLIMIT_CORE, &noCores);
  static std::array<char, 1 << 18> spareStack;
  stack_t stack{};
  stack.ss_sp = spareStack.data();
  stack.ss_size = spareStack.size();
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_handler = onCrashSignal;
  action.sa_flags = SA_ONSTACK;
  for (const auto& [number, name] : kCrashSignals) sigaction(number, &action, nullptr);
  std::atexit([] { endInCrash("It exited"); });
}

void endProcess(int status) { std::_Exit(status); }

#endif

}  // namespace cfgsmith::runner
