#pragma once

#include <filesystem>

#include "corpus/case_tags.hpp"
#include "emit/test.hpp"

namespace cfgsmith {

enum class FaultKind : std::uint8_t {
  WrongResult,
  Crash,
  Hang,
  RejectsValid,
  AcceptsInvalid,
  InvalidOutput
};
std::string_view nameOf(FaultKind kind);
// Throws an InputError for any other name.
FaultKind faultKindNamed(std::string_view name);

// What is tried on a target. A validator uses only the recipe's first graph and its version.
struct Case {
  Recipe recipe;
  std::vector<std::string> passes;  // For an optimiser: steps, each one or more flags.
};

// What a target is given.
struct Job {
  Test test;  // For a validator, only the module: a skeleton.
  std::vector<std::string> passes;
};

struct Fault {
  FaultKind kind = FaultKind::WrongResult;
  // The same for faults with one cause, as far as a message or stack can show that.
  std::string signature;
  // Whether the signature says too little, so that only the reduced shape tells causes apart.
  bool vague = false;
  std::string message;
  Words trace;  // A wrong result.

  [[nodiscard]] bool resembles(const Fault& other) const {
    return kind == other.kind && signature == other.signature;
  }
  [[nodiscard]] bool hasOnlyAStack() const;
  // Whether the shape of its case has a say in its group.
  [[nodiscard]] bool goesByShape() const { return vague || hasOnlyAStack(); }
  // Whether both are crashes of one signal, known only by their stacks. A compiler that has damaged
  // its own data crashes wherever it next looks, so these may have one cause.
  [[nodiscard]] bool crashesLike(const Fault& other) const;
};

// One bug, as its folder holds it. The job is stored whole, so it replays the same in every later
// version of cfgsmith, whatever has become of the recipe's meaning.
struct Finding {
  static constexpr int kFormat = 1;

  std::string target;
  std::string targetVersion;
  bool skeletal = false;  // A validator's finding.
  Case source;
  Job job;
  Fault fault;
  CaseTags marks;
  bool flaky = false;
  std::optional<Divergence> divergence;

  [[nodiscard]] const Graph& graph() const { return source.recipe.subject(); }
  // A line for a known-issues file that matches it.
  [[nodiscard]] std::string knownIssueLine() const;

  void save(const std::filesystem::path& folder) const;
  // Throws an InputError that names the file.
  static Finding load(const std::filesystem::path& folder);
};

// The part of a target's name before any path: `vulkan`, `spirv-opt` and so on.
inline std::string familyOf(std::string_view target) {
  return std::string(target.substr(0, target.find_first_of(":#")));
}

std::string commandToReplay(const std::filesystem::path& folder);
std::string pictureOf(const Finding& finding);

inline constexpr const char* kFindingGraph = "graph.json";

bool isFindingFolder(const std::filesystem::path& folder);
// The finding folders in or under a folder, sorted.
std::vector<std::filesystem::path> findingFolders(const std::filesystem::path& root);

}  // namespace cfgsmith
