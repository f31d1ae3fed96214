// Which test features, graph traits and sizes find distinct bugs. It runs a campaign's default
// tests without steering them from known failures, and prints each mark's share of the time beside
// its share of the failures. Every target weighs the same, and so does every bug of a target.
// A mark whose second share is higher deserves more weight.
//
//   build/cfgsmith-yield build/cfgsmith SECONDS TARGET...
#include <fmt/core.h>

#include "harness/campaign/campaign.hpp"
#include "harness/triage/investigation.hpp"

namespace cfgsmith {
namespace {

// Weights by mark, with the total under the empty name.
struct Shares : std::map<std::string, double> {
  void add(const Scheduled& supplied, double weight) {
    const BlockId blocks = supplied.testCase.recipe.subject().size();
    std::vector<std::string> names = supplied.marks.names();
    names.insert(names.end(), {"", blocks <= 8    ? "blocks: up to 8"
                                   : blocks <= 14 ? "blocks: 9 to 14"
                                   : blocks <= 24 ? "blocks: 15 to 24"
                                                  : "blocks: over 24"});
    for (const std::string& name : names) (*this)[name] += weight;
  }
  void add(const Shares& other, double weight) {
    for (const auto& [name, part] : other) (*this)[name] += weight * part / other.at("");
  }
};

// Adds one target's shares to the totals, and lists its bugs.
void measure(const TargetInfo& target, const WorkerSetup& setup, Seconds length, Shares& time,
             Shares& failures) {
  Oracle bench(setup, {}, kDefaultTimeLimit);
  CampaignState found;
  CampaignState tried;
  Shares spent;
  std::vector<std::pair<Scheduled, Fault>> failed;
  const Deadline end(length);
  std::uint64_t index = 0;
  for (; !end.passed(); ++index) {
    const Scheduled supplied = supply({.forValidators = false}, tried, index);
    ++tried.shapes[static_cast<std::uint32_t>(supplied.traits.to_ulong())];
    Prepared prepared(supplied.testCase);
    const Clock::time_point start = Clock::now();
    const Verdict trial = bench.examine(target, prepared, 0.1);
    // Confirming hangs would take the whole time.
    if (trial.fault && trial.fault->kind == FaultKind::Hang) continue;
    spent.add(supplied, secondsSince(start));
    if (!trial.fault) continue;
    failed.emplace_back(supplied, *trial.fault);
    if (found.groupFor(target.name, *trial.fault, supplied.marks) != nullptr) continue;
    const std::optional<Finding> finding =
        trial.fault->vague ? investigate(bench, target, supplied.testCase, trial, end).finding
                           : findingOf(target, prepared, *trial.fault);
    std::vector<std::string> superseded;
    if (finding) found.add(Group::of(*finding, true), superseded);
  }
  std::map<const Group*, Shares> bugs;
  for (const auto& [supplied, fault] : failed) {
    if (const Group* group = found.groupFor(target.name, fault, supplied.marks))
      bugs[group].add(supplied, 1);
  }
  if (!bugs.empty()) time.add(spent, 1);
  fmt::print("\n{}: {} tests\n", target.name, index);
  for (const auto& [group, shares] : bugs) {
    failures.add(shares, 1.0 / static_cast<double>(bugs.size()));
    fmt::print("{:6} {} {}\n", shares.at(""), nameOf(group->fault.kind),
               group->fault.vague ? group->marks.text() : group->fault.signature);
  }
}

void run(const std::vector<std::string>& arguments) {
  const WorkerSetup setup{arguments[0]};
  Shares time;
  Shares failures;
  for (const TargetInfo& target : openTargets({arguments.begin() + 2, arguments.end()}, setup)) {
    measure(target, setup, Seconds(std::stod(arguments[1])), time, failures);
  }
  fmt::print("\n| Mark | % of time | % of failures |\n|---|---|---|\n");
  for (const auto& [name, share] : time) {
    if (!name.empty())
      fmt::print("| {} | {:.0f} | {:.0f} |\n", name, 100 * share / time[""],
                 100 * failures[name] / failures[""]);
  }
}

}  // namespace
}  // namespace cfgsmith

int main(int count, char** arguments) try {
  if (count < 4)
    throw std::invalid_argument("give the program, the seconds per target, and targets");
  cfgsmith::run({arguments + 1, arguments + count});
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "cfgsmith-yield: %s\n", error.what());
  return 2;
}
