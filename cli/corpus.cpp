#include <absl/container/flat_hash_map.h>

#include "cli/inputs.hpp"
#include "cli/limit_options.hpp"
#include "cli/subcommands.hpp"
#include "corpus/cts_export.hpp"
#include "corpus/distil.hpp"
#include "harness/oracle/witnesses.hpp"
#include "support/files.hpp"
#include "support/spelling.hpp"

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
        .texts("--target", targets_,
               "For distil: keep only graphs whose exported test one of these passes. For "
               "replay: as in cfgsmith replay. May repeat")
        .text("--out", folder_, "For export: the folder")
        .text("--licence,--license", licence_, "For export: a file whose text heads each test")
        .number("--seed", seed_, 0, kAnyNumber, "Decides tests' features and paths (default: 0)")
        .text("--features", features_,
              "Tests' features: any, for a mix of all that the CTS can run; portable; none; or a "
              "list")
        .version(version_, "Tests' SPIR-V version. The index lists only those of 1.0, the default");
    limits_.declare(options);
  }

  Exit run() override {
    if ((action_ == "export") == folder_.empty())
      throw InputError("corpus export needs --out, and the other actions take none");
    if (action_ != "distil" && action_ != "replay" && !targets_.empty())
      throw InputError("--target is for corpus distil and corpus replay");
    if (action_ != "export" && (action_ != "distil" || targets_.empty()) &&
        (features_ != "any" || version_ || !licence_.empty()))
      throw InputError(
          "--features, --spirv-version and --licence are for export, and distil --target");
    if (action_ == "export") return exportTests();
    if (action_ == "replay") return replayFindings(inputs_.paths, targets_, limits_);
    return action_ == "distil" ? distilSeeds() : printSeeds();
  }

  // Calls visit(seed, its place among the distinct ones), for repeats too.
  [[nodiscard]] Exit forEachSeed(const std::function<void(Seed, std::size_t)>& visit) const {
    const bool onlyValid = onlyValid_ || !targets_.empty();
    absl::flat_hash_map<std::uint64_t, std::size_t> places;
    return Inputs::forEachIn(InputFiles(inputs_.paths), [&](const Imported& imported) {
      if (onlyValid && (imported.shapeless() != nullptr || !clearlyValid(imported.graph)))
        return Exit::Success;
      if (!Inputs::hasGraph(imported)) return Exit::Negative;
      Seed seed = imported.seed();
      const auto place = places.emplace(fingerprint(canonical(seed.shader)), places.size()).first;
      visit(std::move(seed), place->second);
      return Exit::Success;
    });
  }

  [[nodiscard]] Exit printSeeds() const {
    std::size_t printed = 0;
    return forEachSeed([&](const Seed& seed, std::size_t place) {
      if (place < printed) return;
      print(toJson(seed) + "\n");
      ++printed;
    });
  }

  [[nodiscard]] Exit distilSeeds() const {
    // So many refusals in a row say more of the targets than of the tests.
    constexpr int kMostRefusals = 100;
    const ExportOptions tests = exportOptions();
    std::optional<Witnesses> witnesses;
    if (!targets_.empty()) witnesses.emplace(targets_, limits_.workerSetup(), limits_.time());
    std::vector<Seed> seeds;
    const Exit status = forEachSeed([&](Seed seed, std::size_t place) {
      if (place == seeds.size())
        seeds.emplace_back(std::move(seed));
      else if (seeds[place].source.empty() && !seed.source.empty())
        seeds[place] = std::move(seed);
    });
    int refusals = 0;
    const auto admits = [&](const Seed& seed) {
      const auto objection =
          witnesses ? witnesses->objectionTo(tests.recipeFor(seed.shader)) : std::nullopt;
      if (objection)
        say("Passed over {}: {}",
            seed.source.empty() ? fmt::format("a graph of {} blocks", seed.graph().size())
                                : seed.source,
            *objection);
      refusals = objection ? refusals + 1 : 0;
      if (refusals == kMostRefusals)
        throw InputError("no target passed any of {} tests in a row", refusals);
      return !objection;
    };
    for (const std::size_t index : distil(seeds, atLeast_, admits))
      print(toJson(seeds[index]) + "\n");
    return status;
  }

  [[nodiscard]] ExportOptions exportOptions() const {
    ExportOptions options{seed_, FeatureChoice(features_), version_.value_or(SpirvVersion()),
                          licence_.empty() ? "" : readText(licence_)};
    options.check();
    return options;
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
    CtsExport tests(folder_, exportOptions(), files.found);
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
      say("Wrote {}{} to {}.", countOf(written, "test"), unlisted < written ? " and index.txt" : "",
          folder_);
    }
    if (unlisted > 0) {
      say("index.txt leaves out {}, which the CTS would assemble as SPIR-V 1.0. The header of "
          "each says how to register it.",
          countOf(unlisted, "test"));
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
  std::vector<std::string> targets_;
  LimitOptions limits_;
};

}  // namespace

SubcommandEntry corpusCommand() {
  return {"corpus", "Import, merge, distil, export or replay a corpus",
          "distil graphs.jsonl shaders/ --count 500", std::make_unique<Corpus>()};
}

}  // namespace cfgsmith::cli
