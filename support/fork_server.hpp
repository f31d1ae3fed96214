#pragma once

#include "support/process.hpp"

namespace cfgsmith {

// Runs a program many times, and loads it only once. Loading is half of what a small job costs.
class ForkServer {
 public:
  explicit ForkServer(const std::string& program);

  // The command starts with the program. Gives nothing, now and from then on, if the program cannot
  // be forked, as when it is a script or is linked statically.
  std::optional<ProcessEnd> run(const std::vector<std::string>& command);

 private:
  std::optional<std::uint32_t> receiveWord();

  std::optional<Process> server_;
};

}  // namespace cfgsmith
