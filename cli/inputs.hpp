#pragma once

#include "cli/options.hpp"
#include "cli/output.hpp"
#include "corpus/import.hpp"

namespace cfgsmith::cli {

// The FILE... arguments of a subcommand that reads graphs.
struct Inputs {
  std::vector<std::string> paths;

  void declare(Options& options) {
    options
        .texts("files", paths,
               "Graph lines, Alloy XML, SPIR-V, Amber, GLSL, HLSL, folders of them, or - for "
               "standard input")
        .required();
  }

  // Whether a graph stands for it. If none does, it says why.
  static bool hasGraph(const Imported& imported) {
    const Violation* const flaw = imported.shapeless();
    if (flaw != nullptr)
      say("{}: left out, as it has no graph: {}.", imported.origin, flaw->sentence);
    return flaw == nullptr;
  }

  // Bad files are named and skipped, and turn the status into BadInput. So are functions that have
  // no graph, which make it Negative.
  [[nodiscard]] Exit forEach(const std::function<Exit(Imported)>& handle) const {
    return forEachIn(InputFiles(paths), [&](Imported imported) {
      return hasGraph(imported) ? handle(std::move(imported)) : Exit::Negative;
    });
  }

  // This passes on the functions that have no graph too.
  [[nodiscard]] static Exit forEachIn(const InputFiles& files,
                                      const std::function<Exit(Imported)>& handle) {
    Exit worst = Exit::Success;
    const bool allGood = importFiles(
        files, [&](Imported imported) { worst = std::max(worst, handle(std::move(imported))); },
        [](const std::string& message) { say("cfgsmith: {}", message); });
    return allGood ? worst : Exit::BadInput;
  }
};

}  // namespace cfgsmith::cli
