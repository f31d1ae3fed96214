#include "model/check.hpp"

#include <fmt/format.h>

#include "cli/inputs.hpp"
#include "cli/rule_options.hpp"
#include "cli/subcommands.hpp"
#include "cli/user_rules.hpp"

namespace cfgsmith::cli {
namespace {

std::string jsonNames(const std::vector<std::string_view>& names) {
  return names.empty() ? "[]" : fmt::format("[\"{}\"]", fmt::join(names, "\",\""));
}

std::string jsonOf(const UserRules::Outcome& outcome) {
  return fmt::format(",\"holds\":{}{}{}", outcome.holds,
                     outcome.witness.empty() ? "" : ",\"witness\":", outcome.witness);
}

void printFailures(const Imported& imported, const PredicateSet& failed, std::string_view prefix) {
  if (failed.none()) return;
  for (const Failure& failure : explain(imported.graph, failed, imported.blockNames()))
    print(fmt::format("  {}{}: {}.\n", prefix, predicates()[failure.predicate].name,
                      failure.sentence));
}

// What one rule set makes of a graph and, for a function, of the way that it is written.
struct Judgement {
  Validity ofGraph;  // Less the rules that `violations` name too.
  std::vector<Violation> violations;
  std::vector<std::string_view> broken;
  std::vector<std::string_view> unclear;
  std::vector<std::string_view> namedOnly;

  Judgement(const Imported& imported, const RuleSet& rules, bool bySpecification)
      : ofGraph(check(imported.graph, rules)), violations(imported.violations(bySpecification)) {
    if (imported.shapeless() != nullptr) ofGraph.broken = ofGraph.unclear = {};
    for (const Violation& violation : violations) {
      (violation.gravity == Violation::Gravity::Unclear ? unclear : broken)
          .push_back(violation.rule);
    }
    broken = merged(namesOf(ofGraph.broken), broken);
    if (!broken.empty()) ofGraph.unclear = {};
    unclear = merged(namesOf(ofGraph.unclear), unclear);
    for (const Violation& violation : violations) ofGraph.broken &= ~rules.select({violation.rule});
  }

  [[nodiscard]] bool valid() const { return broken.empty(); }

  // The built-in sentences may not fit a file's rules, so those are only named.
  void replaceRules(const std::vector<std::string_view>& failed, const PredicateSet& unmet) {
    ofGraph = {.unmet = unmet};
    broken = namedOnly = failed;
    for (const Violation& violation : violations) broken = merged(broken, {violation.rule});
  }

 private:
  static std::vector<std::string_view> merged(std::vector<std::string_view> names,
                                              const std::vector<std::string_view>& more) {
    for (const std::string_view name : more) {
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
    return names;
  }
};

class Check : public Subcommand {
  void declare(Options& options) override {
    inputs_.declare(options);
    options.flag("--json", json_, "One line of JSON per graph");
    rules_.declare(options, "spirv for SPIR-V input, else alloy");
    own_.declare(options);
  }

  Exit run() override {
    own_.load(rules_.rules());
    return Inputs::forEachIn(InputFiles(inputs_.paths),
                             [&](const Imported& imported) { return checkOne(imported); });
  }

  [[nodiscard]] Exit checkOne(const Imported& imported) const {
    static const PredicateSet kModelRules = RuleSet::model().rules();
    const bool bySpecification = !own_.replacesRules() && rules_.bySpecification(imported.version);
    Judgement verdict(imported, bySpecification ? rules_.rules(imported.version) : RuleSet::model(),
                      bySpecification);
    const bool hasGraph = imported.shapeless() == nullptr;
    if (own_.replacesRules() && hasGraph)
      verdict.replaceRules(own_.broken(imported.graph),
                           own_.unmet(imported.graph, verdict.ofGraph.unmet));
    std::optional<UserRules::Outcome> asked = own_.ask(imported.graph);
    if (asked && !hasGraph) asked = {false};
    // Where the model's verdict on a real module differs, the rules that it finds broken.
    std::optional<PredicateSet> model;
    if (imported.version && bySpecification && imported.violations(false).empty()) {
      model = failing(imported.graph, kModelRules);
      if (model->none() == verdict.valid()) model.reset();
    }
    if (json_) {
      print(
          fmt::format("{{\"valid\":{},\"broken\":{},\"unmet\":{}{}{}{}}}\n", verdict.valid(),
                      jsonNames(verdict.broken), jsonNames(namesOf(verdict.ofGraph.unmet)),
                      !verdict.unclear.empty() ? ",\"unclear\":" + jsonNames(verdict.unclear) : "",
                      model ? fmt::format(",\"model\":{{\"valid\":{},\"broken\":{}}}",
                                          model->none(), jsonNames(namesOf(*model)))
                            : "",
                      asked ? jsonOf(*asked) : ""));
    } else {
      print(fmt::format("{}: {}\n", printable(imported.origin),
                        !verdict.valid() ? "invalid"
                        : !verdict.unclear.empty()
                            ? "breaks no rule, but the specification is unclear"
                            : "valid"));
      for (const Violation& violation : verdict.violations)
        print(fmt::format("  {}: {}.\n", violation.rule, violation.sentence));
      printFailures(imported, verdict.ofGraph.broken | verdict.ofGraph.unclear, "");
      for (const std::string_view name : verdict.namedOnly)
        print(fmt::format("  It breaks {}.\n", name));
      if (asked) {
        print(fmt::format("  The predicate {}{}{}\n", asked->holds ? "holds" : "does not hold",
                          asked->witness.empty() ? "." : ": ", asked->witness));
      }
      if (model && model->none()) print("  The Alloy model differs: it finds the graph valid.\n");
      if (model) printFailures(imported, *model, "The Alloy model differs: ");
    }
    return (asked ? asked->holds : verdict.valid()) ? Exit::Success : Exit::Negative;
  }

  Inputs inputs_;
  bool json_ = false;
  RuleOptions rules_;
  UserRules own_;
};

}  // namespace

SubcommandEntry checkCommand() {
  return {"check", "Say which rules each graph breaks, and where", "shader.spv graphs.jsonl",
          std::make_unique<Check>()};
}

}  // namespace cfgsmith::cli
