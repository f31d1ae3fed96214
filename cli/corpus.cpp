#include <absl/container/flat_hash_map.h>

#include "cli/inputs.hpp"
#include "cli/subcommands.hpp"
#include "corpus/cts_export.hpp"
#include "corpus/distil.hpp"
#include "support/files.hpp"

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
        .flag("--valid", onlyValid_,
              "For import, merge and distil: pass over graphs that export would leave out")
        .text("--out", folder_, "For export: the folder")
        .number("--seed", seed_, 0, kAnyNumber,
                "For export: decides features and paths (default: 0)")
        .text("--features", features_,
              "For export: any, for a random mix of all that the CTS can run; portable; none; or a "
              "list")
        .version(version_,
                 "For export: the SPIR-V version. The index lists only tests of 1.0, the default")
        .text("--licence,--license", licence_, "For export: a file whose text heads each test");
  }

  Exit run() override {
    if ((action_ == "export") == folder_.empty())
      throw InputError("corpus export needs --out, and the other actions take none");
    if (action_ == "export") return exportTests();
    if (features_ != "any" || version_ || !licence_.empty())
      throw InputError("--features, --spirv-version and --licence are for corpus export");
    if (action_ == "replay") return replayFindings(inputs_.paths);
    std::vector<Seed> seeds;
    absl::flat_hash_map<std::uint64_t, std::size_t> places;
    const Exit status = Inputs::forEachIn(InputFiles(inputs_.paths), [&](const Imported& imported) {
      if (onlyValid_ && (imported.shapeless() != nullptr || !clearlyValid(imported.graph)))
        return Exit::Success;
      if (!Inputs::hasGraph(imported)) return Exit::Negative;
      Seed seed = imported.seed();
      const auto [place, isNew] = places.emplace(fingerprint(canonical(seed.shader)), seeds.size());
      if (action_ != "distil") {
        if (isNew) print(toJson(seed) + "\n");
      } else if (isNew) {
        seeds.push_back(std::move(seed));
      } else if (seeds[place->second].source.empty() && !seed.source.empty()) {
        seeds[place->second] = std::move(seed);
      }
      return Exit::Success;
    });
    for (const std::size_t index : distil(seeds, atLeast_)) print(toJson(seeds[index]) + "\n");
    return status;
  }

  static std::optional<std::string> add(const Imported& imported, CtsExport& tests) {
    if (!imported.finding.empty()) {
      return tests.add(Finding::load(imported.finding),
                       "finding " + canonical(imported.finding).filename().string());
    }
    const Seed seed = imported.seed();
    const std::string file = std::filesystem::path(imported.origin).filename();
    return tests.add(seed.shader, seed.source.empty() ? file : seed.source);
  }

  [[nodiscard]] Exit exportTests() const {
    const InputFiles files(inputs_.paths);
    CtsExport tests(folder_,
                    {seed_, FeatureChoice(features_), version_.value_or(SpirvVersion()),
                     licence_.empty() ? "" : readText(licence_)},
                    files.found);
    const Exit status = Inputs::forEachIn(files, [&](const Imported& imported) {
      if (!Inputs::hasGraph(imported)) return Exit::Negative;
      const std::optional<std::string> obstacle = add(imported, tests);
      if (obstacle) say("{}: left out, as {}.", imported.origin, *obstacle);
      return obstacle ? Exit::Negative : Exit::Success;
    });
    const auto [written, unlisted] = tests.finish();
    if (written == 0) {
      say("Wrote no tests, so {} is unchanged.", folder_);
    } else {
      say("Wrote {} tests{} to {}.", written, unlisted < written ? " and index.txt" : "", folder_);
    }
    if (unlisted > 0) {
      say("{} are not in index.txt, as the CTS would assemble them as SPIR-V 1.0. Their headers "
          "say "
          "how to register them.",
          unlisted);
    }
    return status;
  }

  std::string action_;
  Inputs inputs_;
  std::size_t atLeast_ = 0;
  bool onlyValid_ = false;
  std::string folder_;
  std::uint64_t seed_ = 0;
  std::string features_ = "any";
  std::optional<SpirvVersion> version_;
  std::string licence_;
};

}  // namespace

SubcommandEntry corpusCommand() {
  return {"corpus", "Import, merge, distil, export or replay a corpus",
          "distil graphs.jsonl shaders/ --count 500", std::make_unique<Corpus>()};
}

}  // namespace cfgsmith::cli
