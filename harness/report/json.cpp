#include "corpus/finding_json.hpp"
#include "harness/report/report.hpp"

namespace cfgsmith {

std::string jsonSummary(const Store& store, bool withTimes) {
  const CampaignState& state = store.state;
  const Conclusion conclusion = Conclusion::of(state);
  nlohmann::json summary{{"graphs", state.totals.graphs}, {"runs", state.totals.runs}};
  for (const char* list : {"findings", "fixed", "untriaged", "problems", "counted"})
    summary[list] = nlohmann::json::array();
  if (withTimes) summary["seconds"] = state.totals.seconds;
  for (const Group* group : conclusion.groups) {
    nlohmann::json entry{{"target", group->target.name},
                         {"kind", nameOf(group->fault.kind)},
                         {"count", group->count},
                         {"blocks", group->blocks},
                         {"dir", store.folderOf(*group).string()},
                         {"status", group->status()},
                         {"flaky", group->flaky},
                         {"signature", group->fault.signature},
                         {"shape", group->trigger.needed.names()}};
    if (withTimes) entry["foundAfter"] = group->foundAfter;
    summary[group->standing == Standing::Fixed ? "fixed" : "findings"].push_back(entry);
  }
  for (const Untriaged& some : conclusion.untriaged) {
    summary["untriaged"].push_back({{"target", some.target},
                                    {"kind", nameOf(some.kind)},
                                    {"count", some.count},
                                    {"what", some.headline},
                                    {"dir", (store.untriagedFolder() / some.folder()).string()}});
  }
  for (const Problem& problem : conclusion.problems)
    summary["problems"].push_back({{"subject", problem.subject}, {"what", problem.text}});
  for (const auto& [key, count] : state.tallies) {
    if (count == 0) continue;
    nlohmann::json entry{{"target", key.target}, {"what", key.label}, {"count", count}};
    if (isFindingFolder(store.folderOf(key))) entry["dir"] = store.folderOf(key).string();
    summary["counted"].push_back(entry);
  }
  return dumped(summary);
}

}  // namespace cfgsmith
