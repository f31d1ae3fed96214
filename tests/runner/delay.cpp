// `cfgsmith-delay MILLISECONDS` copies its input that much later, to measure what latency costs.
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <future>
#include <string>
#include <thread>
#include <utility>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const std::chrono::milliseconds delay(std::stoi(argv[1]));
  std::future<void> last = std::async([] {});
  std::array<char, 1 << 16> chunk;
  for (ssize_t size = 0; (size = read(0, chunk.data(), chunk.size())) > 0;) {
    last = std::async(std::launch::async,
                      [before = std::move(last), due = std::chrono::steady_clock::now() + delay,
                       bytes = std::string(chunk.data(), size)]() mutable {
                        std::exchange(before, {}).wait();
                        std::this_thread::sleep_until(due);
                        std::fwrite(bytes.data(), 1, bytes.size(), stdout);
                        std::fflush(stdout);
                      });
  }
}
