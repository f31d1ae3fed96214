#include <fmt/format.h>

#include <format>

#include "corpus/finding_json.hpp"
#include "harness/report/account.hpp"
#include "harness/report/filed_finding.hpp"
#include "harness/report/night.hpp"
#include "harness/report/report.hpp"

namespace cfgsmith {
namespace {

template <class Value>
nlohmann::json nullUnless(bool isKnown, const Value& value) {
  return isKnown ? nlohmann::json(value) : nlohmann::json();
}

void addNight(const CampaignState& state, bool withTimes, nlohmann::json& summary) {
  const Night night = Night::of(state);
  const auto byName = [](const TagCounts::Named& named) {
    return std::map(named.begin(), named.end());
  };
  summary["seeds"] = night.seeds;
  summary["versions"] = {
      {"cfgsmith",
       nullUnless(night.isRecorded, fmt::format("{}", fmt::join(night.releases, ", ")))},
      {"libraries", nullUnless(night.isRecorded, night.libraries)},
      {"targets", nlohmann::json::object()}};
  for (const auto& [name, record] : state.targets)
    summary["versions"]["targets"][name] = record.version;
  const BaselineRuns& baseline = state.logbook.baseline;
  summary["baselineRuns"] = nullUnless(!baseline.streams.empty(), baseline.byTarget);
  summary["traits"] = nullUnless(night.isWhole(), byName(night.tried.namedTraits()));
  summary["features"] = nullUnless(night.isWhole(), byName(night.tried.namedFeatures()));
  if (!withTimes) return;
  summary["seconds"] = state.totals.seconds;
  summary["began"] = nullUnless(night.isWhole(), std::format("{:%FT%TZ}", night.firstBegan));
  summary["searchingSeconds"] = nullUnless(night.isWhole(), night.effort.searching);
  summary["reducingSeconds"] = nullUnless(night.isWhole(), night.effort.reducing);
}

// All are null if the folder is lost.
void addFolder(const FiledFinding& filed, nlohmann::json& entry) {
  for (const char* key : {"version", "instructions", "finished", "sightings", "blame", "links"})
    entry[key] = nullptr;
  if (!filed.finding) return;
  entry["version"] = filed.finding->targetVersion;
  entry["instructions"] = filed.instructions;
  entry["finished"] = filed.isFinished();
  entry["sightings"] = recordOf(*filed.finding).at("sightings");
  entry["blame"] = blameOf(*filed.finding);
  entry["links"] = filed.finding->links;
}

}  // namespace

std::string jsonSummary(const Store& store, bool withTimes) {
  const CampaignState& state = store.state;
  const Conclusion conclusion = Conclusion::of(state);
  nlohmann::json summary{{"graphs", state.totals.graphs}, {"runs", state.totals.runs}};
  for (const char* list : {"findings", "fixed", "untriaged", "problems", "counted"})
    summary[list] = nlohmann::json::array();
  addNight(state, withTimes, summary);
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
    addFolder(FiledFinding::of(store, *group), entry);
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
