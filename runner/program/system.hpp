// All that the runner needs of Windows or POSIX.
#pragma once

#include <string>
#include <string_view>

namespace cfgsmith::runner {

// Sends standard error to standard output, so that what a driver prints stays with its test.
void claimStandardStreams();
// In one write if it can. It is safe in a signal handler, and ends the process if nobody listens.
void sendText(std::string_view text);
// Waits for some of standard input; empty once that has ended.
std::string receiveText();

// Makes a crash send its place and kCrashNotice, and show no dialog.
void reportCrashes();
// Runs no destructor or handler, as a driver's may hang.
[[noreturn]] void endProcess(int status);

}  // namespace cfgsmith::runner
