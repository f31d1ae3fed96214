#pragma once

#include <deque>
#include <filesystem>

#include "alloy/resolver.hpp"

namespace cfgsmith::alloy {

// A module as it was opened. With other arguments it is another.
struct OpenedModule {
  std::filesystem::path path;
  std::vector<std::string> arguments;  // Signatures, by name.
  Place openedAt;
  Module syntax;
  Namespace names;
  bool loading = true;
};

// A file, then all that it opens. Throws an InputError if one cannot be read.
std::deque<OpenedModule> openModules(const std::filesystem::path& path);

}  // namespace cfgsmith::alloy
