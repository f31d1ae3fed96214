#include <fmt/format.h>

#include "harness/oracle/verdict.hpp"
#include "harness/report/night.hpp"
#include "harness/report/report.hpp"

namespace cfgsmith {
namespace {

void addCounts(const Store& store, const std::string& target, std::string& text) {
  std::vector<std::pair<TallyKey, std::uint64_t>> counts;
  for (const auto& [key, count] : store.state.tallies) {
    if (key.target != target || count == 0) continue;
    // The page and the JSON tell the known differences apart.
    const TallyKey shown = key.label.starts_with(kKnownDifference)
                               ? TallyKey{target, key.what, "known differences"}
                               : key;
    if (counts.empty() || counts.back().first != shown) counts.emplace_back(shown, 0);
    counts.back().second += count;
  }
  for (const auto& [key, count] : counts) {
    text += fmt::format("  {:>8} {}\n", count, key.label);
    if (isFindingFolder(store.folderOf(key)))
      text += fmt::format("{:11}{}\n", "", store.folderOf(key).string());
  }
}

}  // namespace

std::string textSummary(const Store& store) {
  const CampaignState& state = store.state;
  const Conclusion conclusion = Conclusion::of(state);
  std::string text =
      fmt::format("{} graphs, {} runs and {} sets of traits in {:.0f} s.\n", state.totals.graphs,
                  state.totals.runs, state.totals.traitSets, state.totals.seconds);
  const auto to = std::back_inserter(text);
  if (const Night night = Night::of(state); night.isWhole()) {
    fmt::format_to(to, "Its jobs spent {:.0f} s searching and {:.0f} s reducing.\n",
                   night.effort.searching, night.effort.reducing);
  }
  for (const auto& [target, record] : state.targets) {
    fmt::format_to(to, "\n{} ({}){}\n", target, record.version,
                   record.asked ? "" : ", not in this run");
    addCounts(store, target, text);
    if (const auto runs = runsLastNight(state, target))
      fmt::format_to(to, "  {:>8} runs in the baseline\n", *runs);
    for (const Group* group : conclusion.groups) {
      if (group->target.name != target) continue;
      fmt::format_to(to, "  {:>8} {}, {} blocks, {}{}: {:.200}\n{:11}{}\n", group->count,
                     nameOf(group->fault.kind), group->blocks, group->status(),
                     group->flaky ? ", flaky" : "", headline(group->fault), "",
                     store.folderOf(*group).string());
    }
    for (const Untriaged& some : conclusion.untriaged) {
      if (some.target != target) continue;
      fmt::format_to(to, "  {:>8} {}, untriaged: {:.200}\n", some.count, nameOf(some.kind),
                     some.headline);
    }
  }
  for (const Problem& problem : conclusion.problems)
    fmt::format_to(to, "\nNot tested: {}: {}\n", problem.subject, problem.text);
  fmt::format_to(to, "\n{}. Report: {}", conclusion.sentence,
                 (store.folder() / "report.html").string());
  return text;
}

}  // namespace cfgsmith
