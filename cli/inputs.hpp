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
        .texts(
            "files", paths,
            "Graph lines, Alloy XML, SPIR-V, AmberScript, folders of them, or - for standard input")
        .required();
  }

  // Bad files are named and skipped. They turn the status into BadInput.
  [[nodiscard]] Exit forEach(const std::function<Exit(Imported)>& handle) const {
    return forEachIn(InputFiles(paths), handle);
  }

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
