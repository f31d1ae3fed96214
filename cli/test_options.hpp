#pragma once

#include "cli/options.hpp"
#include "corpus/import.hpp"
#include "emit/program/recipe.hpp"

namespace cfgsmith::cli {

// The options that turn a graph into a test.
class TestOptions {
 public:
  void declare(Options& options);

  // Nothing, with a message, for a graph that is not valid. `index` varies the test by graph.
  [[nodiscard]] std::optional<Recipe> recipeFor(const Imported& imported, std::uint64_t index,
                                                bool forAmber) const;
  [[nodiscard]] std::vector<BlockId> firstPath(const Imported& imported) const;
  [[nodiscard]] SpirvVersion version() const { return version_.value_or(SpirvVersion()); }

 private:
  std::uint64_t seed_ = 0;
  std::string features_ = "portable";
  std::optional<SpirvVersion> version_;
  std::vector<std::string> paths_;
};

}  // namespace cfgsmith::cli
