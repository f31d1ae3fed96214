#pragma once

#include <filesystem>
#include <map>

#include "corpus/case_tags.hpp"
#include "corpus/fault.hpp"
#include "corpus/target_id.hpp"
#include "emit/test.hpp"
#include "runner/target.hpp"

namespace cfgsmith {

// What another target, or another build, did with a finding's test.
struct Sighting {
  enum class Result : std::uint8_t { StillFails, Passes, FailsOtherwise, NotRun };

  std::string target;
  std::string version;
  Result result = Result::NotRun;
  std::string detail;  // One line.
};

// What shows a finding to someone who does not have cfgsmith.
struct Evidence {
  std::vector<std::string> commands;  // For a shell in the finding's folder, with stock tools.
  std::vector<std::string> notes;     // A sentence or two each.
  std::map<std::string, std::string> files;  // By name.
  std::vector<std::string>
      versions;  // Of what took part beside the target, each as `role: version`.
};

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

  // Its instructions have been reduced, and what follows has been gathered, on this version.
  bool finished = false;
  Evidence evidence;
  std::vector<Sighting> sightings;
  std::string blame;               // A sentence, if the fault lies with another project.
  std::vector<std::string> links;  // The folders of other groups that seem to be the same bug.

  // Whether `source` is a recipe. If a user wrote the test, it has only the module's graphs.
  bool isGenerated = true;

  [[nodiscard]] const Graph& graph() const { return source.recipe.subject(); }
  [[nodiscard]] TargetId targetId() const { return TargetId::of(target, targetVersion); }
  [[nodiscard]] bool hasAmberScript() const;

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
