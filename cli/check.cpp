#include "model/check.hpp"

#include <fmt/format.h>

#include "cli/inputs.hpp"
#include "cli/rule_options.hpp"
#include "cli/subcommands.hpp"

namespace cfgsmith::cli {
namespace {

std::string jsonNames(const PredicateSet& set) {
  return set.none() ? "[]" : fmt::format("[\"{}\"]", fmt::join(namesOf(set), "\",\""));
}

void printFailures(const Imported& imported, const PredicateSet& failed, std::string_view prefix) {
  if (failed.none()) return;
  for (const Failure& failure : explain(imported.graph, failed)) {
    std::string ids;
    for (const BlockId block : imported.labels.empty() ? std::vector<BlockId>() : failure.blocks) {
      ids += fmt::format("{}block {} is %{}", ids.empty() ? " (" : ", ", block,
                         imported.labels[block]);
    }
    print(fmt::format("  {}{}: {}{}{}.\n", prefix, predicates()[failure.predicate].name,
                      failure.sentence, ids, ids.empty() ? "" : ")"));
  }
}

class Check : public Subcommand {
  void declare(Options& options) override {
    inputs_.declare(options);
    options.flag("--json", json_, "One line of JSON per graph");
    rules_.declare(options, "spirv for SPIR-V input, else alloy");
  }

  Exit run() override {
    return inputs_.forEach([&](const Imported& imported) { return checkOne(imported); });
  }

  [[nodiscard]] Exit checkOne(const Imported& imported) const {
    static const PredicateSet kModelRules = RuleSet::model().rules();
    const Validity verdict = check(imported.graph, rules_.rules(imported.version));
    // Where the model's verdict on a real module differs, the rules that it finds broken.
    std::optional<PredicateSet> model;
    if (imported.version && rules_.bySpecification(imported.version)) {
      model = failing(imported.graph, kModelRules);
      if (model->none() == verdict.valid()) model.reset();
    }
    if (json_) {
      print(fmt::format("{{\"valid\":{},\"broken\":{},\"unmet\":{}{}{}}}\n", verdict.valid(),
                        jsonNames(verdict.broken), jsonNames(verdict.unmet),
                        verdict.unclear.any() ? ",\"unclear\":" + jsonNames(verdict.unclear) : "",
                        model ? fmt::format(",\"model\":{{\"valid\":{},\"broken\":{}}}",
                                            model->none(), jsonNames(*model))
                              : ""));
    } else {
      print(fmt::format("{}: {}\n", printable(imported.origin),
                        !verdict.valid()        ? "invalid"
                        : verdict.unclear.any() ? "breaks no rule, but the specification is unclear"
                                                : "valid"));
      printFailures(imported, verdict.broken | verdict.unclear, "");
      if (model && model->none()) print("  The Alloy model differs: it finds the graph valid.\n");
      if (model) printFailures(imported, *model, "The Alloy model differs: ");
    }
    return verdict.valid() ? Exit::Success : Exit::Negative;
  }

  Inputs inputs_;
  bool json_ = false;
  RuleOptions rules_;
};

}  // namespace

SubcommandEntry checkCommand() {
  return {"check", "Say which rules each graph breaks, and where", "shader.spv graphs.jsonl",
          std::make_unique<Check>()};
}

}  // namespace cfgsmith::cli
