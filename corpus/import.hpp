// Reads graphs from any of the formats that users have them in.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "model/graph.hpp"
#include "spirv/module.hpp"

namespace cfgsmith {

struct Imported {
  Graph graph;
  std::string origin;                   // Such as `graphs.jsonl:3` or `shader.spv:main`.
  std::optional<SpirvVersion> version;  // Set for a function of a SPIR-V module.
  Words labels;                         // For a function of a binary module, its blocks' ids.
  std::filesystem::path finding;        // The folder of the finding whose graph it is, if any.
};

using OnGraph = std::function<void(Imported)>;

// Tells the format by the contents: JSON, Alloy XML, SPIR-V binary or assembly, or AmberScript.
// Throws an InputError that names `source`, after passing on the graphs before the fault.
void importStream(std::istream& input, const std::string& source, const OnGraph& onGraph);

// The files that a run reads. They are listed before it writes any, so it never reads its output.
struct InputFiles {
  // Each path is a file, a folder to search, or `-` for standard input.
  explicit InputFiles(const std::vector<std::string>& paths);

  std::vector<std::string> found;
  std::vector<std::string> errors;  // One for each missing file or fruitless folder.
};

// A bad file is passed to onError and skipped. Returns whether all were good.
bool importFiles(const InputFiles& files, const OnGraph& onGraph,
                 const std::function<void(const std::string&)>& onError);

inline bool importPaths(const std::vector<std::string>& paths, const OnGraph& onGraph,
                        const std::function<void(const std::string&)>& onError) {
  return importFiles(InputFiles(paths), onGraph, onError);
}

}  // namespace cfgsmith
