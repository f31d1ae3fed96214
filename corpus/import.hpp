// Reads graphs from any of the formats that users have them in.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "corpus/seed.hpp"

namespace cfgsmith {

struct Imported {
  Graph graph;
  std::string origin;                   // Such as `graphs.jsonl:3` or `shader.spv:main`.
  std::optional<SpirvVersion> version;  // Set for a function of a SPIR-V module.
  std::filesystem::path finding;        // The folder of the finding whose graph it is, if any.
  std::shared_ptr<const std::vector<FunctionGraph>> module;  // Its own, if it is a function.
  std::uint32_t index = 0;                                   // In that module.
  Seed stored;  // What its line says of it, or a function's source.

  // As it is written; null unless it is from a module.
  [[nodiscard]] const FunctionGraph* function() const {
    return module ? &(*module)[index] : nullptr;
  }
  [[nodiscard]] std::span<const std::string> blockNames() const;
  // The rules that it breaks beyond those of its graph. The model has only those of form.
  [[nodiscard]] std::vector<Violation> violations(bool bySpecification) const;
  // Why its graph is only a guess at what was meant, if it is.
  [[nodiscard]] const Violation* shapeless() const {
    return module ? function()->shapeless() : nullptr;
  }
  [[nodiscard]] Seed seed() const;
};

using OnGraph = std::function<void(Imported)>;

// Tells the format by the contents: JSON, Alloy XML, SPIR-V, Amber, GLSL or HLSL.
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
