#pragma once

#include <unistd.h>

#include <csignal>

#include "support/deadline.hpp"

namespace cfgsmith::cli {

inline StopRequest stopRequest;

// From now on Ctrl-C makes that request, and no longer ends the program.
inline void stopOnInterrupt() {
  // A later Ctrl-C does not wait for the first to take effect. Tools such as timeout send two at
  // once.
  const auto onInterrupt = [](int signal) {
    if (stopRequest.wasMade(Seconds(0.2))) _exit(128 + signal);
    stopRequest.make();
  };
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, onInterrupt);
}

}  // namespace cfgsmith::cli
