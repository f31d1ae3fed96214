#include "corpus/import.hpp"

#include <absl/strings/ascii.h>

#include <cstring>
#include <fstream>
#include <iostream>

#include "corpus/finding.hpp"
#include "corpus/formats.hpp"
#include "corpus/shader_source.hpp"
#include "model/graph_json.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace cfgsmith {
namespace {

bool hasKnownEnding(const std::filesystem::path& file) {
  constexpr std::array kEndings{".json",   ".jsonl", ".xml",     ".spv",
                                ".spvasm", ".amber", ".vkscript"};
  return std::ranges::count(kEndings, file.extension()) > 0 || hasShaderEnding(file);
}

// VkScript and HLSL may start with a bracket too.
bool startsJson(std::string_view start) {
  return start.starts_with('{') || start == "[" ||
         (start.starts_with('[') && start[1] != '[' && !absl::ascii_isalpha(start[1]));
}

std::vector<std::filesystem::path> filesIn(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    const std::filesystem::path& path = entry.path();
    if (entry.is_directory() || !hasKnownEnding(path)) continue;
    // A finding's folder stands for its graph.
    if (path.filename() == kFindingGraph || !isFindingFolder(path.parent_path()))
      files.push_back(path);
  }
  std::ranges::sort(files);
  if (files.empty())
    throw InputError(
        "{}: the folder holds no .json, .jsonl, .xml, .spv, .spvasm, .amber, .vkscript, GLSL or "
        "HLSL file",
        folder.string());
  return files;
}

}  // namespace

std::span<const std::string> Imported::blockNames() const {
  return module ? std::span(function()->blockNames) : std::span<const std::string>();
}

std::vector<Violation> Imported::violations(bool bySpecification) const {
  if (!module) return {};
  std::vector<Violation> found = function()->violations;
  std::erase_if(found, [&](const Violation& violation) {
    return !bySpecification && violation.gravity == Violation::Gravity::Broken;
  });
  return found;
}

Seed Imported::seed() const {
  if (module && function()->isEntryPoint) return {CallGraph::of(*module, index), stored.source};
  return stored.shader.calls.empty() ? Seed{CallGraph::of(graph), stored.source} : stored;
}

void importStream(std::istream& input, const std::string& source, const OnGraph& onGraph) {
  // JSON is streamed, since there may be no end to it. The other formats are read whole.
  std::string contents;
  while (input.peek() != EOF &&
         (absl::ascii_isspace(static_cast<unsigned char>(input.peek())) ||
          kByteOrderMark.find(static_cast<char>(input.peek())) != std::string_view::npos)) {
    contents += static_cast<char>(input.get());
  }
  const std::size_t blanks = contents.size();
  while (contents.size() < blanks + 2 && input.peek() != EOF)
    contents += static_cast<char>(input.get());
  if (input.bad()) throw InputError("{}: cannot read: {}", source, std::strerror(errno));
  requireUtf8(contents, source);
  if (contents.size() == blanks) {
    // A list of graphs may be empty, but any other file was cut short.
    if (hasKnownEnding(source) && !source.ends_with(".jsonl"))
      throw InputError("{}: the file is empty", source);
    return;
  }
  if (!startsJson(std::string_view(contents).substr(blanks)) || hasShaderEnding(source))
    return importWhole(contents + readRest(input, source), source, onGraph);
  readJsonGraphs(input, source, contents,
                 [&](Graph graph, const nlohmann::json& object, std::size_t line) {
                   Imported imported{std::move(graph), fmt::format("{}:{}", source, line)};
                   try {
                     imported.stored = seedFromJson(imported.graph, object);
                   } catch (const InputError& error) {
                     throw InputError("{}: {}", imported.origin, error.what());
                   }
                   onGraph(std::move(imported));
                 });
}

InputFiles::InputFiles(const std::vector<std::string>& paths) {
  const auto addFile = [&](const std::filesystem::path& path) {
    if (std::error_code error; exists(status(path, error))) {
      found.push_back(path);
    } else {
      errors.push_back(fmt::format("{}: cannot read: {}", path.string(), error.message()));
    }
  };
  for (const std::string& path : paths) {
    try {
      if (path == "-") {
        found.push_back(path);
      } else if (std::filesystem::is_directory(path)) {
        std::ranges::for_each(filesIn(path), addFile);
      } else {
        addFile(path);
      }
    } catch (const std::runtime_error& error) {
      errors.emplace_back(error.what());
    }
  }
}

bool importFiles(const InputFiles& files, const OnGraph& onGraph,
                 const std::function<void(const std::string&)>& onError) {
  for (const std::string& error : files.errors) onError(error);
  bool allGood = files.errors.empty();
  // What goes wrong in onGraph is not the file's fault, and ends the import.
  bool delivering = false;
  const OnGraph deliver = [&](Imported imported) {
    delivering = true;
    onGraph(std::move(imported));
    delivering = false;
  };
  const auto importFile = [&](const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    if (!file) throw InputError("{}: cannot read: {}", path.string(), std::strerror(errno));
    const std::filesystem::path folder = absolute(path).parent_path();
    const bool ofFinding = path.filename() == kFindingGraph && isFindingFolder(folder);
    importStream(file, path.string(), [&](Imported imported) {
      if (ofFinding) imported.finding = folder;
      deliver(std::move(imported));
    });
  };
  for (const std::string& path : files.found) {
    try {
      path == "-" ? importStream(std::cin, "<stdin>", deliver) : importFile(path);
    } catch (const std::runtime_error& error) {
      if (delivering) throw;
      allGood = false;
      onError(error.what());
    }
  }
  return allGood;
}

}  // namespace cfgsmith
