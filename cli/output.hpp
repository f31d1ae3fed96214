#pragma once

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "support/error.hpp"
#include "support/text.hpp"

namespace cfgsmith::cli {

// Data goes to standard output. A failed write is an error, so that nothing is lost unnoticed.
inline void requireWritten(bool written) {
  if (!written) throw InputError("cannot write to standard output: {}", std::strerror(errno));
}
inline void print(std::string_view text) {
  requireWritten(std::fwrite(text.data(), 1, text.size(), stdout) == text.size());
}
inline void flush() { requireWritten(std::fflush(stdout) == 0); }

// Messages go to standard error.
template <class... Args>
void say(fmt::format_string<Args...> format, Args&&... args) {
  std::fputs((printable(fmt::format(format, std::forward<Args>(args)...)) + "\n").c_str(), stderr);
}

}  // namespace cfgsmith::cli
