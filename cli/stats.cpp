#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/inputs.hpp"
#include "cli/rule_options.hpp"
#include "cli/subcommands.hpp"
#include "generator/statistics.hpp"
#include "support/spelling.hpp"

namespace cfgsmith::cli {
namespace {

using Counts = std::vector<std::pair<std::string_view, std::uint64_t>>;

void printCounts(std::string_view title, std::string_view lacking, const Counts& counts,
                 std::uint64_t total) {
  std::vector<std::string_view> missing;
  print(fmt::format("\n{}\n", title));
  for (const auto& [name, count] : counts) {
    if (count == 0) {
      missing.push_back(name);
    } else {
      print(fmt::format("{:>10} {:5.1f}%  {}\n", count,
                        100.0 * static_cast<double>(count) / static_cast<double>(total), name));
    }
  }
  if (!missing.empty()) print(fmt::format("{}: {}\n", lacking, fmt::join(missing, ", ")));
}

class Stats : public Subcommand {
  void declare(Options& options) override {
    inputs_.declare(options);
    options.flag("--json", json_, "One JSON object");
    rules_.declare(options, "alloy");
  }

  Exit run() override {
    Statistics all(rules_.rules());
    const Exit status = inputs_.forEach([&](const Imported& imported) {
      all.add(imported.graph);
      return Exit::Success;
    });
    Counts traits;
    Counts alone;
    for (const std::string_view name : traitNames())
      traits.emplace_back(name, all.withTrait[traits.size()]);
    for (PredicateId rule = 0; rule < predicates().size(); ++rule) {
      if (all.rules.rules()[rule])
        alone.emplace_back(predicates()[rule].name, all.breakingAlone[rule]);
    }
    if (json_) {
      nlohmann::ordered_json out{{"graphs", all.graphs},
                                 {"distinct", all.distinct.size()},
                                 {"valid", all.valid},
                                 {"profiles", all.profiles.size()},
                                 {"deepest", all.deepest}};
      for (const auto& [name, count] : traits) out["traits"][std::string(name)] = count;
      for (const auto& [name, count] : alone) out["brokenAlone"][std::string(name)] = count;
      print(out.dump() + "\n");
      return status;
    }
    print(fmt::format("{} graphs, {} distinct, {} valid by the {}\n", all.graphs,
                      all.distinct.size(), all.valid,
                      rules_.bySpecification() ? "specification" : "model"));
    if (all.graphs == 0) return status;
    print(
        fmt::format("{} to {} blocks, nested up to {} deep, in {} (counts of loops, selections, "
                    "switches and returns)\n",
                    all.sizes.begin()->first, all.sizes.rbegin()->first, all.deepest,
                    countOf(all.profiles.size(), "profile")));
    printCounts("Graphs with each trait", "Lacking", traits, all.graphs);
    if (all.valid < all.graphs)
      printCounts("Graphs that break one rule alone", "Never broken alone", alone, all.graphs);
    return status;
  }

  Inputs inputs_;
  bool json_ = false;
  RuleOptions rules_;
};

}  // namespace

SubcommandEntry statsCommand() {
  return {"stats", "Show what a set of graphs covers, and what it lacks", "graphs.jsonl",
          std::make_unique<Stats>()};
}

}  // namespace cfgsmith::cli
