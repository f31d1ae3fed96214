#include "corpus/import.hpp"

#include <absl/strings/ascii.h>

#include <cstring>
#include <fstream>
#include <iostream>

#include "alloy/instance_xml.hpp"
#include "corpus/amber_shaders.hpp"
#include "corpus/finding.hpp"
#include "model/graph_json.hpp"
#include "spirv/graphs.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace cfgsmith {
namespace {

constexpr std::array kEndings{".json", ".jsonl", ".xml", ".spv", ".spvasm", ".amber"};

void importModule(const std::function<Words()>& module, const std::string& source, bool keepsIds,
                  const OnGraph& onGraph) {
  Words words;
  std::vector<FunctionGraph> functions;
  try {
    words = module();
    functions = graphsOf(words);
  } catch (const InputError& error) {
    const bool hasPlace = absl::ascii_isdigit(error.what()[0]);
    throw InputError("{}:{}{}", source, hasPlace ? "" : " ", error.what());
  }
  for (FunctionGraph& function : functions) {
    onGraph({std::move(function.graph), source + ":" + function.name, versionOf(words),
             keepsIds ? function.labels : Words()});
  }
}

// The disassembler's header comment is all that records an assembly file's version.
SpirvVersion versionInComment(std::string_view text) {
  constexpr std::string_view kComment = "; Version: 1.";
  const std::size_t found = text.find(kComment);
  const std::string_view digit =
      found == std::string_view::npos ? "" : text.substr(found + kComment.size(), 1);
  return digit.empty() || !absl::ascii_isdigit(digit[0])
             ? SpirvVersion()
             : std::min(SpirvVersion{static_cast<unsigned>(digit[0] - '0')}, kNewestSpirv);
}

void importWhole(std::string_view contents, const std::string& source, const OnGraph& onGraph) {
  if (isSpirvBinary(contents))
    return importModule([&] { return moduleFromBytes(contents); }, source, true, onGraph);
  const std::string_view text = withoutByteOrderMark(contents);
  const std::string_view start =
      text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  if (start.starts_with('<')) return onGraph({alloy::graphFromXml(text, source), source});
  if (start.starts_with('#') || source.ends_with(".amber")) {
    for (const AmberShader& shader : amberShaders(text, source)) {
      importModule([&] { return shader.compile(); }, source, false, onGraph);
    }
    return;
  }
  if (text.find('\0') != std::string_view::npos)
    throw InputError("{}: neither SPIR-V nor UTF-8 text (is it UTF-16?)", source);
  if (text.find("Op") == std::string_view::npos) {
    throw InputError("{}:1: not a graph in JSON, an Alloy instance, SPIR-V or AmberScript", source);
  }
  importModule([&] { return assemble(text, versionInComment(text)); }, source, false, onGraph);
}

std::vector<std::filesystem::path> filesIn(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    const std::filesystem::path& path = entry.path();
    if (entry.is_directory() || std::ranges::count(kEndings, path.extension()) == 0) continue;
    // A finding's folder stands for its graph.
    if (path.filename() == kFindingGraph || !isFindingFolder(path.parent_path()))
      files.push_back(path);
  }
  std::ranges::sort(files);
  if (files.empty())
    throw InputError("{}: the folder holds no .json, .jsonl, .xml, .spv, .spvasm or .amber file",
                     folder.string());
  return files;
}

}  // namespace

void importStream(std::istream& input, const std::string& source, const OnGraph& onGraph) {
  // JSON is streamed, since there may be no end to it. The other formats are read whole.
  std::string contents;
  while (input.peek() != EOF &&
         (absl::ascii_isspace(static_cast<unsigned char>(input.peek())) ||
          kByteOrderMark.find(static_cast<char>(input.peek())) != std::string_view::npos)) {
    contents += static_cast<char>(input.get());
  }
  if (input.bad()) throw InputError("{}: cannot read: {}", source, std::strerror(errno));
  // A list of graphs may be empty, but any other file was cut short.
  const auto isIt = [&](const char* ending) { return source.ends_with(ending); };
  if (input.peek() == EOF && std::ranges::any_of(kEndings, isIt) && !isIt(".jsonl"))
    throw InputError("{}: the file is empty", source);
  const bool isJson = input.peek() == '{' || input.peek() == '[' || input.peek() == EOF;
  if (!isJson || source.ends_with(".amber")) {
    return importWhole(contents + readRest(input, source), source, onGraph);
  }
  const auto firstLine = static_cast<std::size_t>(std::ranges::count(contents, '\n')) + 1;
  readJsonGraphs(input, source, firstLine, [&](Graph graph, std::size_t line) {
    onGraph({std::move(graph), fmt::format("{}:{}", source, line)});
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
