#pragma once

#include "cli/constraint_options.hpp"
#include "generator/generate.hpp"

namespace cfgsmith::cli {

struct Question {
  Constraint constraint;
  BlockId fewestBlocks;
  BlockId mostBlocks;
  bool namesBlocks = false;  // Witnesses are printed even if they are all single atoms.
  // The exit status, given the usual one and whether any graph was printed.
  std::function<Exit(Exit, bool)> conclude = [](Exit usual, bool) { return usual; };
};

// The options and output that `generate` and `run` share.
class Generation {
 public:
  void declare(Options& options);
  // If the search overruns --time, this ends the process.
  [[nodiscard]] Exit printGraphs(const Question& question) const;

 private:
  std::optional<std::uint64_t> count_;
  std::optional<Seconds> time_;
  std::uint64_t seed_ = 0;
  std::optional<std::size_t> jobs_;
  bool all_ = false;
  EngineOption engine_;
};

}  // namespace cfgsmith::cli
