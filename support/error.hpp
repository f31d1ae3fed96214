#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace cfgsmith {

// Something the user can put right: bad usage, bad input, or a file that cannot be written.
class InputError : public std::runtime_error {
 public:
  template <class... Args>
  explicit InputError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

}  // namespace cfgsmith
