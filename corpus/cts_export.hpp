#pragma once

#include <map>

#include "corpus/finding.hpp"
#include "support/output_folder.hpp"

namespace cfgsmith {

// Amber tests and their index file, in the conventions of the Vulkan CTS. They join those that
// earlier exports left in the folder.
class CtsExport {
 public:
  // `inputs` are the files being read, which must not be replaced.
  CtsExport(std::filesystem::path folder, std::uint64_t seed,
            const std::vector<std::string>& inputs = {});

  // Each returns why there is no test, if there is none. A finding keeps its own test, and
  // repeats count once.
  std::optional<std::string> add(const Graph& graph);
  std::optional<std::string> add(const Finding& finding);
  // Writes the tests and the index, unless there are no tests, and returns their number.
  std::size_t finish();

 private:
  std::optional<std::string> stage(const std::string& name, const Recipe& recipe, const Test& test);

  OutputFolder folder_;
  std::uint64_t seed_;
  std::map<std::string, std::string> indexLines_;  // By test.
};

}  // namespace cfgsmith
