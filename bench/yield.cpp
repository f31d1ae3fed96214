// Which test features, graph traits and sizes find distinct bugs. It runs a campaign's default
// tests without steering them from known failures, and prints each tag's share of the time beside
// its share of the failures. Every target weighs the same, and so does every bug of a target.
// A tag whose second share is higher deserves more weight.
//
//   build/cfgsmith-yield build/cfgsmith SECONDS TARGET...
#include <fmt/core.h>

#include "harness/campaign/campaign.hpp"
#include "harness/triage/attribution.hpp"
#include "harness/triage/grouping.hpp"
#include "harness/triage/investigation.hpp"

namespace cfgsmith {
namespace {

// Weights by tag, with the total under the empty name.
struct Shares : std::map<std::string, double> {
  void add(const Scheduled& scheduled, double weight) {
    const BlockId blocks = scheduled.testCase.recipe.subject().size();
    std::vector<std::string> names = scheduled.tags.names();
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

// The folder name of its group, which is added if there is none.
std::optional<std::string> bugOf(Oracle& oracle, const TargetInfo& target, const Suspect& suspect,
                                 std::vector<Group>& groups, const Deadline& end) {
  Resolution resolution = attribute(oracle, target, groups, suspect);
  if (const auto* open = resolution.as<Resolution::Open>())
    resolution =
        investigate(oracle, target, open->suspect, knownTriggers(groups, open->suspect), true, end);
  if (const auto* explained = resolution.as<Resolution::Explained>()) return explained->group;
  const auto* found = resolution.as<Resolution::Found>();
  if (found == nullptr || !found->reduced) return std::nullopt;
  const Group group = Group::of(found->finding, true);
  const auto same = std::ranges::find_if(groups, std::bind_front(areOneBug, group));
  return same != groups.end() ? same->folder : groups.emplace_back(group).folder;
}

// Adds one target's shares to the totals, and lists its bugs.
void measure(const TargetInfo& target, const WorkerSetup& setup, Seconds length, Shares& time,
             Shares& failures) {
  Oracle oracle(setup, {}, kDefaultTimeLimit);
  std::vector<Group> found;
  const SchedulerOptions options{.forValidators = false};
  const std::unique_ptr<GraphSupply> graphs = supplyFor(options);
  const auto tried = std::make_shared<Steering::TraitCounts>();
  const Steering steering({}, tried, target, false);
  Shares spent;
  std::map<std::string, Shares> bugs;
  const Deadline end(length);
  std::uint64_t index = 0;
  for (; !end.passed(); ++index) {
    const Scheduled scheduled = scheduleTest(options, *graphs, steering, index);
    ++(*tried)[static_cast<std::uint32_t>(scheduled.tags.traits().to_ulong())];
    PreparedCase prepared(scheduled.testCase);
    const Clock::time_point start = Clock::now();
    const Verdict verdict = oracle.look(target, prepared, 0.1);
    const Fault* const fault = verdict.fault();
    // Confirming hangs would take the whole time.
    if (fault != nullptr && fault->kind == FaultKind::Hang) continue;
    spent.add(scheduled, secondsSince(start));
    if (fault == nullptr) continue;
    if (const auto bug = bugOf(oracle, target, {prepared.findingOn(target, *fault)}, found, end))
      bugs[*bug].add(scheduled, 1);
  }
  if (!bugs.empty()) time.add(spent, 1);
  fmt::print("\n{}: {} tests\n", target.name, index);
  for (const Group& group : found) {
    const Shares& shares = bugs.at(group.folder);
    failures.add(shares, 1.0 / static_cast<double>(bugs.size()));
    fmt::print("{:6} {} {}\n", shares.at(""), nameOf(group.fault.kind),
               group.fault.vague ? group.trigger.needed.text() : group.fault.signature);
  }
}

void run(const std::vector<std::string>& arguments) {
  const WorkerSetup setup{arguments[0]};
  Shares time;
  Shares failures;
  for (const TargetInfo& target : openTargets({arguments.begin() + 2, arguments.end()}, setup)) {
    if (target.health->isRetired())
      throw std::runtime_error(target.name + ": " + target.health->reason());
    measure(target, setup, Seconds(std::stod(arguments[1])), time, failures);
  }
  fmt::print("\n| Tag | % of time | % of failures |\n|---|---|---|\n");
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
