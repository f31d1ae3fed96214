#pragma once

#include <map>

#include "corpus/finding.hpp"
#include "corpus/seed.hpp"
#include "support/output_folder.hpp"

namespace cfgsmith {

struct ExportOptions {
  std::uint64_t seed = 0;
  FeatureChoice features{"any"};
  SpirvVersion version;
  std::string licence;  // The text of a comment at the top of each test.

  // Throws an InputError for a feature that the CTS cannot run.
  void check() const;
  // That of a clearly valid graph's test. Nothing else bears on it.
  [[nodiscard]] Recipe recipeFor(const CallGraph& shader) const;
};

// Amber tests and their index file, in the conventions of the Vulkan CTS. They join those that
// earlier exports left in the folder.
class CtsExport {
 public:
  struct Totals {
    std::size_t tests = 0;
    // The CTS assembles whatever an index lists as SPIR-V 1.0, so later versions stay out of it.
    std::size_t unlisted = 0;
  };

  // `inputs` are the files being read, which must not be replaced.
  CtsExport(std::filesystem::path folder, ExportOptions options,
            const std::vector<std::string>& inputs = {});

  // Each returns why there is no test, if there is none. A finding keeps its own test, and
  // repeats count once. `source` goes into the description.
  std::optional<std::string> add(const CallGraph& shader, const std::string& source);
  std::optional<std::string> add(const Finding& finding, const std::string& source);
  // Writes the tests and the index, unless there are no tests.
  Totals finish();

 private:
  std::optional<std::string> stage(std::string name, const std::string& source,
                                   const Recipe& recipe, const Test& test);

  ExportOptions options_;
  OutputFolder folder_;
  std::map<std::string, std::string> indexLines_;  // By test; empty for one that is not listed.
};

}  // namespace cfgsmith
