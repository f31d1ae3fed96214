#include <absl/container/flat_hash_set.h>

#include "cli/inputs.hpp"
#include "cli/subcommands.hpp"
#include "corpus/cts_export.hpp"
#include "corpus/distil.hpp"
#include "model/canonical.hpp"
#include "model/graph_json.hpp"

namespace cfgsmith::cli {
namespace {

class Corpus : public Subcommand {
  void declare(Options& options) override {
    options
        .choice("action", action_, {"import", "merge", "distil", "export", "replay"},
                "import and merge print the distinct graphs; distil prints a small set with the "
                "same coverage; export writes "
                "Amber tests for the Vulkan CTS; replay runs folders of findings again")
        .required();
    inputs_.declare(options);
    options.number("--count", atLeast_, 0, kAnyNumber, "For distil: keep at least this many")
        .text("--out", folder_, "For export: the folder")
        .number("--seed", seed_, 0, kAnyNumber,
                "For export: decides features and paths (default: 0)");
  }

  Exit run() override {
    if ((action_ == "export") == folder_.empty())
      throw InputError("corpus export needs --out, and the other actions take none");
    if (action_ == "export") return exportTests();
    if (action_ == "replay") return replayFindings(inputs_.paths);
    std::vector<Graph> graphs;
    absl::flat_hash_set<std::uint64_t> seen;
    const Exit status = inputs_.forEach([&](const Imported& imported) {
      if (!seen.insert(fingerprint(canonical(imported.graph))).second) return Exit::Success;
      if (action_ == "distil") {
        graphs.push_back(imported.graph);
      } else {
        print(toJson(imported.graph) + "\n");
      }
      return Exit::Success;
    });
    for (const std::size_t index : distil(graphs, atLeast_)) print(toJson(graphs[index]) + "\n");
    return status;
  }

  [[nodiscard]] Exit exportTests() const {
    const InputFiles files(inputs_.paths);
    CtsExport tests(folder_, seed_, files.found);
    const Exit status = Inputs::forEachIn(files, [&](const Imported& imported) {
      const std::optional<std::string> obstacle = imported.finding.empty()
                                                      ? tests.add(imported.graph)
                                                      : tests.add(Finding::load(imported.finding));
      if (obstacle) say("{}: left out, as {}.", imported.origin, *obstacle);
      return obstacle ? Exit::Negative : Exit::Success;
    });
    if (const std::size_t written = tests.finish(); written > 0) {
      say("Wrote {} tests and index.txt to {}.", written, folder_);
    } else {
      say("Wrote no tests, so {} is unchanged.", folder_);
    }
    return status;
  }

  std::string action_;
  Inputs inputs_;
  std::size_t atLeast_ = 0;
  std::string folder_;
  std::uint64_t seed_ = 0;
};

}  // namespace

SubcommandEntry corpusCommand() {
  return {"corpus", "Import, merge, distil, export or replay a corpus",
          "distil graphs.jsonl shaders/ --count 500", std::make_unique<Corpus>()};
}

}  // namespace cfgsmith::cli
