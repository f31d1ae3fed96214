#include "support/preloads.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <span>

namespace cfgsmith {
namespace {

constexpr auto kForkLoop = std::to_array<unsigned char>({
#include "fork_loop.inc"
});
constexpr auto kStackWriter = std::to_array<unsigned char>({
#include "stack_writer.inc"
});

int fileInMemory(const char* name, std::span<const unsigned char> bytes) {
  const int file = memfd_create(name, MFD_CLOEXEC);
  return write(file, bytes.data(), bytes.size()) == std::ssize(bytes) ? file : -1;
}

std::string pathOfDescriptor(int file) { return fmt::format("/proc/{}/fd/{}", getpid(), file); }

}  // namespace

std::string pathOfForkLoop() {
  static const int kFile = fileInMemory("cfgsmith-fork-loop", kForkLoop);
  return pathOfDescriptor(kFile);
}

std::string pathOfStackWriter() {
  static const int kFile = fileInMemory("cfgsmith-stack-writer", kStackWriter);
  return pathOfDescriptor(kFile);
}

}  // namespace cfgsmith
