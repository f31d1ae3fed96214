// Preloaded into a program, it stops once that is loaded, and forks it for each command line that
// it is sent. It must not need the C++ library, as the program may bring its own.
#include <dlfcn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "glslang.hpp"

namespace {

using Main = int (*)(int, char**, char**);

constexpr int kChannel = 3;
constexpr std::uint32_t kMostBytes = 1 << 16;

Main programsMain;
char request[kMostBytes];
char* arguments[kMostBytes + 1];

void sendAll(const void* bytes, std::size_t count) {
  if (send(kChannel, bytes, count, MSG_NOSIGNAL) != static_cast<ssize_t>(count)) _exit(1);
}

void sendWord(std::uint32_t word) { sendAll(&word, sizeof(word)); }

void receiveAll(void* bytes, std::size_t count) {
  if (recv(kChannel, bytes, count, MSG_WAITALL) != static_cast<ssize_t>(count)) _exit(0);
}

// A request is its size, and then arguments that each end in a zero. Returns how many.
int receiveArguments() {
  std::uint32_t size = 0;
  receiveAll(&size, sizeof(size));
  if (size > kMostBytes) _exit(1);
  receiveAll(request, size);
  int count = 0;
  for (char* next = request; next < request + size; next += std::strlen(next) + 1)
    arguments[count++] = next;
  arguments[count] = nullptr;
  return count;
}

// The answer is the output in pieces, each after its size, then a size of 0 and the wait status.
int serve(int, char**, char**) {
  unsetenv("LD_PRELOAD");
  unsetenv("LD_BIND_NOW");
  cfgsmith::prepareGlslang();
  sendWord(0);
  while (true) {
    const int count = receiveArguments();
    int output[2];
    const pid_t child = pipe(output) == 0 ? fork() : -1;
    if (child < 0) _exit(1);
    if (child == 0) {
      dup2(output[1], STDOUT_FILENO);
      dup2(output[1], STDERR_FILENO);
      close(output[0]);
      close(output[1]);
      close(kChannel);
      return programsMain(count, arguments, environ);
    }
    close(output[1]);
    for (ssize_t size = 0; (size = read(output[0], request, kMostBytes)) > 0;) {
      sendWord(static_cast<std::uint32_t>(size));
      sendAll(request, static_cast<std::size_t>(size));
    }
    close(output[0]);
    int status = 0;
    if (waitpid(child, &status, 0) != child) _exit(1);
    const std::uint32_t ending[]{0, static_cast<std::uint32_t>(status)};
    sendAll(ending, sizeof(ending));
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): it takes the place of the C library's.
extern "C" int __libc_start_main(Main main, int count, char** given, void* init, void* finish,
                                 void* loaderFinish, void* stackEnd) {
  programsMain = main;
  const auto start =
      reinterpret_cast<decltype(&__libc_start_main)>(dlsym(RTLD_NEXT, "__libc_start_main"));
  return start(serve, count, given, init, finish, loaderFinish, stackEnd);
}
