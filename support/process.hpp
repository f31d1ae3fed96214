#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "support/deadline.hpp"

namespace cfgsmith {

struct ProcessEnd {
  int exitCode = 0;  // When it exited by itself.
  int signal = 0;
  bool timedOut = false;
  std::string output;  // The last part of its standard output and error.

  [[nodiscard]] bool succeeded() const { return exitCode == 0 && signal == 0 && !timedOut; }
};

// A running program, never started through a shell. It does not outlive the thread that
// started it.
class Process {
 public:
  // The child's descriptor for channel().
  static constexpr int kChannel = 3;

  enum class Group : std::uint8_t {
    Own,      // Whatever it starts is killed with it.
    Parents,  // It is killed with this process's group.
  };

  // Throws an InputError if the program cannot be started.
  explicit Process(const std::vector<std::string>& command, Group group = Group::Own);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  // A socket to the child.
  [[nodiscard]] int channel() const { return channel_; }

  // Collects its output until the channel has something to read; false if the deadline comes first.
  bool awaitChannel(const Deadline& deadline);
  // Collects its output until it ends, killing it at the deadline.
  ProcessEnd finish(const Deadline& deadline);
  [[nodiscard]] const std::string& output() const { return end_.output; }
  void forgetOutput() { end_.output.clear(); }

 private:
  bool await(int descriptor, const Deadline& deadline);
  void stop();
  void release();

  pid_t pid_ = 0;
  int exited_ = -1;
  int channel_ = -1;
  int output_ = -1;
  ProcessEnd end_;
};

ProcessEnd runProcess(const std::vector<std::string>& command, const Deadline& deadline);

// The executable that a name or path stands for.
std::optional<std::filesystem::path> findProgram(const std::string& name);

}  // namespace cfgsmith
