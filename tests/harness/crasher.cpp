// A tool that crashes in functions that only its symbol table names. PADDING moves them, as a
// rebuild would. After `own`, it prints its stack as glibc does; after `elsewhere`, it crashes in
// another function.
#include <execinfo.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <string_view>

#ifdef PADDING
asm(".pushsection .text\n.skip 4096\n.popsection");
#endif

namespace {

int* volatile nowhere = nullptr;

void printStack(int signal) {
  std::array<void*, 16> frames{};
  const int count = backtrace(frames.data(), frames.size());
  backtrace_symbols_fd(frames.data() + 1, count - 1, STDERR_FILENO);
  std::signal(signal, SIG_DFL);
  raise(signal);
}

int foldBranch() { return *nowhere; }
int mergeBlocks() { return *nowhere + 1; }

template <class Block>
int runPass(bool elsewhere) {
  return elsewhere ? mergeBlocks() : foldBranch();
}

}  // namespace

int main(int count, char** arguments) {
  bool elsewhere = false;
  for (int index = 1; index < count; ++index) {
    if (std::string_view(arguments[index]) == "own") std::signal(SIGSEGV, printStack);
    elsewhere = elsewhere || std::string_view(arguments[index]) == "elsewhere";
  }
  return runPass<int>(elsewhere);
}
