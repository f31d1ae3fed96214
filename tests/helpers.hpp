#pragma once

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <filesystem>
#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>

#include "harness/execution/worker.hpp"
#include "model/check.hpp"
#include "model/graph_json.hpp"
#include "support/random.hpp"

namespace cfgsmith::test {

using Names = std::set<std::string>;
Names names(const PredicateSet& set);

// `e:a,b/Sm a:m b: m:` has the entry first. After a block's successors, /Sm is a selection merging
// at m, /Wm a switch, and /Lm,c a loop with continue target c.
Graph graphOf(const std::string& notation);

// Any graph at all, and one a few edits from a valid one.
Graph randomGraph(BlockId size, Random& random);
Graph nearlyValidGraph(BlockId size, Random& random);
Graph clearlyValidGraph(BlockId size, Random& random);
Graph renamed(const Graph& graph, Random& random);

// The text with a few pieces cut, copied or garbled.
std::string mangled(std::string text, Random& random);

// The message of the InputError that the action throws; empty if it throws none.
std::string errorFrom(const std::function<void()>& action);
inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::filesystem::path sourcePath(std::string_view relative);
// An environment variable's value. Without one, the test says that it covers less.
std::optional<std::string> optionalSetting(const char* variable);
// A file of the reference folder that CFGSMITH_REFERENCE names.
std::optional<std::filesystem::path> referenceFile(std::string_view relative);

struct AlloyVerdict {
  Graph graph;
  Names falsePredicates;
};
// The full set if there is a reference folder, and otherwise the sample.
const std::vector<AlloyVerdict>& alloyVerdicts();

WorkerSetup workerSetup();
std::string lavapipeTarget();
// Writes an executable shell script, and returns its path.
std::string script(const ScratchFolder& folder, std::string_view name, const std::string& body);

struct CommandResult {
  int status;
  std::string out;
  std::string err;
};
// Runs a shell command in the folder, with cfgsmith on the PATH.
CommandResult shell(const ScratchFolder& folder, const std::string& command);
// The JSON that a command prints, once it has ended with this status.
nlohmann::json summary(const ScratchFolder& folder, const std::string& command, int status);

// A command's start that gives bench/mock_compiler.cpp these bugs, and the option that names it.
inline std::string withBugs(const std::string& bugs) { return "CFGSMITH_MOCK_BUGS=" + bugs + " "; }
inline const std::string kMockTarget = " --target 'command:cfgsmith-mock-compiler {} {out}' ";
// Writes the script `tool`, in which `has TEXT` tells whether the module's assembly has the text.
void writeTool(const ScratchFolder& folder, const std::string& body);
inline const std::string kToolTarget = " --target 'command:exec ./tool {}' ";
// Each finding of a summary as `kind shape: status`.
Names findingsIn(const nlohmann::json& report, const char* list = "findings");

}  // namespace cfgsmith::test
