// Preloaded into a program, it writes the stack of a crash to a file, as glibc would print it but
// with each file's full path. It must not need the C++ library, as the program may bring its own.
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include <climits>
#include <cstdio>
#include <cstdlib>

#include "crash_signals.hpp"

namespace {

char stackFile[PATH_MAX];
char program[PATH_MAX];

void writeFrame(int file, void* address) {
  Dl_info symbol;
  link_map* object = nullptr;
  if (dladdr1(address, &symbol, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP) == 0) return;
  char line[PATH_MAX + 64];
  const int size = std::snprintf(line, sizeof(line), "%s(+0x%zx)[%p]\n",
                                 object->l_name[0] == '\0' ? program : object->l_name,
                                 reinterpret_cast<std::size_t>(address) - object->l_addr, address);
  if (size <= 0 || write(file, line, static_cast<std::size_t>(size)) != size) return;
}

// A signal from kill() is no crash. Of several processes, the first to crash is the cause.
void writeStack(int signal, siginfo_t* cause, void*) {
  const int file =
      cause->si_code == SI_USER ? -1 : open(stackFile, O_WRONLY | O_CREAT | O_EXCL, 0600);
  void* frames[cfgsmith::kMostFrames];
  const int count = file < 0 ? 0 : backtrace(frames, cfgsmith::kMostFrames);
  for (int frame = 1; frame < count; ++frame) writeFrame(file, frames[frame]);
  raise(signal);
}

[[gnu::constructor]] void start() {
  const char* const path = std::getenv(cfgsmith::kStackFileVariable);
  if (path == nullptr || readlink("/proc/self/exe", program, sizeof(program) - 1) < 0) return;
  std::snprintf(stackFile, sizeof(stackFile), "%s", path);
  cfgsmith::handleCrashes(writeStack, false);
}

}  // namespace
