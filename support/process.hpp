#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "support/deadline.hpp"

namespace cfgsmith {

struct ProcessEnd {
  int exitCode = 0;  // When it exited by itself.
  int signal = 0;
  bool timedOut = false;
  bool outOfMemory = false;
  std::string output;  // Its standard output and error, as an OutputLog keeps them.

  static ProcessEnd of(int waitStatus);
  [[nodiscard]] bool succeeded() const {
    return exitCode == 0 && signal == 0 && !timedOut && !outOfMemory;
  }
};

// A running program, never started through a shell. It does not outlive the thread that
// started it.
class Process {
 public:
  // The child's descriptor for the socket behind send() and receive().
  static constexpr int kChannel = 3;

  enum class Group : std::uint8_t {
    Own,      // Whatever it starts is killed with it.
    Parents,  // It is killed with this process's group.
  };

  // Throws an InputError if the program cannot be started. With a memory limit, waiting fails once
  // it and all that it has started hold more.
  explicit Process(const std::vector<std::string>& command, Group group = Group::Own,
                   std::optional<std::uint64_t> memoryLimit = {});
  ~Process();

  // What does not fit at once goes during the next wait, so await an answer before sending more.
  void send(std::string bytes);
  // Waits, collecting its output. It fails if the process ends first, or at the deadline.
  std::optional<std::string> receive(std::size_t count, const Deadline& deadline);
  // In place of send(), from any thread. It goes during a wait, and ends a receiveSome().
  void post(std::string bytes);
  // Whatever has come by the deadline, as soon as there is any. Nothing once no more can.
  std::optional<std::string> receiveSome(const Deadline& deadline);
  // Waits until it ends, killing it at the deadline.
  ProcessEnd finish(const Deadline& deadline);

  // When it was last measured, which is every few hundredths of a second under a memory limit.
  [[nodiscard]] std::uint64_t residentBytes() const;
  [[nodiscard]] std::string output() const;
  void forgetOutput();

 private:
  class Running;
  std::unique_ptr<Running> running_;
};

ProcessEnd runProcess(const std::vector<std::string>& command, const Deadline& deadline);

// The executable that a name or path stands for.
std::optional<std::filesystem::path> findProgram(const std::string& name);

}  // namespace cfgsmith
