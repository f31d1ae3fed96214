#pragma once

#include <filesystem>

#include "corpus/case_tags.hpp"
#include "corpus/fault.hpp"
#include "corpus/target_id.hpp"
#include "emit/test.hpp"
#include "runner/target.hpp"

namespace cfgsmith {

// One failure, as its folder holds it. The job is stored whole, so it replays the same in every
// later version of cfgsmith, whatever has become of the recipe's meaning.
struct Finding {
  static constexpr int kFormat = 2;

  std::string target;
  std::string targetVersion;
  bool skeletal = false;  // A validator's finding.
  Case source;
  Job job;
  Fault fault;
  Trigger trigger;
  bool flaky = false;
  std::optional<Divergence> divergence;
  std::vector<Job> earlier;  // It fails only in a process that has run these.

  [[nodiscard]] const Graph& graph() const { return source.recipe.subject(); }
  [[nodiscard]] TargetId targetId() const { return TargetId::of(target, targetVersion); }

  // Writes the folder, unless someone has edited a file of the one that is there.
  void save(const std::filesystem::path& folder, const std::string& readme) const;
  // Throws an InputError that names the file.
  static Finding load(const std::filesystem::path& folder);
};

inline constexpr const char* kFindingGraph = "graph.json";

bool isFindingFolder(const std::filesystem::path& folder);
// Whether it holds what cfgsmith wrote, and nothing else.
bool isUntouched(const std::filesystem::path& folder);
void removeIfUntouched(const std::filesystem::path& folder);
// The finding folders in or under a folder, sorted. Of a campaign, only those of its groups.
std::vector<std::filesystem::path> findingFolders(const std::filesystem::path& root);

}  // namespace cfgsmith
