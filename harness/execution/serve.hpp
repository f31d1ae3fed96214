#pragma once

#include <filesystem>
#include <string>

namespace cfgsmith {

// The worker's side of a Worker. It never returns.
[[noreturn]] void serve(const std::string& target, const std::filesystem::path& scratch);

}  // namespace cfgsmith
