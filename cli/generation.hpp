#pragma once

#include "cli/options.hpp"
#include "generator/generate.hpp"

namespace cfgsmith::cli {

// The options and output that `generate` and `run` share.
class Generation {
 public:
  void declare(Options& options);
  [[nodiscard]] Exit printGraphs(const Constraint& constraint, BlockId fewestBlocks,
                                 BlockId mostBlocks) const;

 private:
  std::optional<std::uint64_t> count_;
  std::optional<Seconds> time_;
  std::uint64_t seed_ = 0;
  std::optional<std::size_t> jobs_;
  bool all_ = false;
  std::string engine_ = "default";
};

}  // namespace cfgsmith::cli
