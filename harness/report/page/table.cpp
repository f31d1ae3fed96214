#include "harness/report/page/table.hpp"

#include <fmt/format.h>

#include "harness/report/account.hpp"

namespace cfgsmith::page {
namespace {

Sighting ownSightingOf(const Group& group) {
  using enum Sighting::Result;
  if (!group.rerun) return {group.target.name, "", NotRun, "It was not rerun on this build."};
  if (group.standing == Standing::Fixed) return {group.target.name, "", Passes, "It is fixed."};
  return {group.target.name, "", StillFails, "It was found here."};
}

}  // namespace

Fields markOf(const Sighting& sighting) {
  using enum Sighting::Result;
  const auto [result, tone] = [&]() -> std::pair<const char*, const char*> {
    switch (sighting.result) {
      case StillFails: return {"fails", "bad"};
      case Passes: return {"passes", "good"};
      case FailsOtherwise: return {"fails otherwise", "warn"};
      default: return {"not run", ""};
    }
  }();
  return {{"result", result},
          {"tone", tone},
          {"version", sighting.version},
          {"detail", fmt::format("{:.300}", sighting.detail)}};
}

FindingsTable::FindingsTable(const CampaignState& state, TargetLabels& labels)
    : state_(state), labels_(labels) {
  for (const auto& [name, record] : state.targets) {
    if (record.asked) versions_[name] = record.version;
  }
}

void FindingsTable::add(const FiledFinding& filed) {
  Row row{summaryOf(*filed.group), {ownSightingOf(*filed.group)}};
  if (filed.finding) {
    row.fields.insert({{"instructions", figure(filed.instructions)},
                       {"blame", unlessEmpty(blameOf(*filed.finding))},
                       {"links", anchorsTo(filed.finding->links)}});
    std::ranges::copy(filed.finding->sightings, std::back_inserter(row.sightings));
  }
  add(std::move(row));
}

void FindingsTable::add(const Untriaged& some) {
  add(Row{{{"status", "untriaged"},
           {"style", "warn"},
           {"kind", std::string(nameOf(some.kind))},
           {"anchor", urlOf("untriaged-" + some.folder())},
           {"count", figure(some.count)},
           {"what", fmt::format("{:.140}", some.headline)}},
          {{some.target, "", Sighting::Result::StillFails, "It was seen here."}}});
}

void FindingsTable::add(Row row) {
  for (const Sighting& sighting : row.sightings) {
    const auto record = state_.targets.find(sighting.target);
    const bool isOfCampaign = record != state_.targets.end();
    versions_.emplace(sighting.target, isOfCampaign ? record->second.version : sighting.version);
  }
  Sighting& own = row.sightings[0];
  own.version = versions_.at(own.target);
  rows_.push_back(std::move(row));
}

// One name may have led to several builds, so a cell can hold several marks.
Fields FindingsTable::cellOf(const Row& row, const std::string& target) const {
  Items marks;
  std::set<std::pair<std::string, Sighting::Result>> shown;
  for (const Sighting& sighting : row.sightings) {
    if (sighting.target != target || !shown.emplace(sighting.version, sighting.result).second)
      continue;
    Fields mark = markOf(sighting);
    mark["isOwn"] = &sighting == row.sightings.data();
    mark["isOtherBuild"] = !sighting.version.empty() && sighting.version != versions_.at(target);
    marks.emplace_back(mark);
  }
  return {{"label", labels_.of(target)}, {"marks", marks}};
}

Fields FindingsTable::fields() const {
  Items columns;
  for (const auto& [target, version] : versions_) {
    columns.emplace_back(Fields{{"label", labels_.of(target, version)},
                                {"name", target},
                                {"version", version},
                                {"isGuest", !state_.targets.contains(target)}});
  }
  Items rows;
  rows.reserve(rows_.size());
  for (const Row& row : rows_) {
    Items cells;
    for (const auto& [target, version] : versions_) cells.emplace_back(cellOf(row, target));
    Fields fields = row.fields;
    fields["cells"] = cells;
    rows.emplace_back(fields);
  }
  return {{"hasRows", !rows.empty()}, {"columns", columns}, {"rows", rows}};
}

}  // namespace cfgsmith::page
