#include "harness/report/page/health.hpp"

#include <fmt/format.h>

#include <format>

#include "harness/report/night.hpp"

namespace cfgsmith::page {
namespace {

constexpr const char* kUnknown = "unknown";

using Points = std::vector<std::pair<double, double>>;

std::string lengthOfTime(double seconds) {
  if (seconds < 120) return fmt::format("{:.1f} s", seconds);
  return seconds < 7200 ? fmt::format("{:.1f} min", seconds / 60)
                        : fmt::format("{:.1f} h", seconds / 3600);
}

Fields chartOf(const char* title, const Points& points) {
  const double right = std::max(points.back().first, 1e-3);
  const double top =
      std::max(std::ranges::max(points, {}, &Points::value_type::second).second, 1.0);
  std::string line;
  for (const auto& [x, y] : points)
    line += fmt::format("{:.1f},{:.1f} ", 55 + 415 * x / right, 130 - 120 * y / top);
  return {{"title", title},
          {"points", line},
          {"top", fmt::format("{:.0f}", top)},
          {"right", lengthOfTime(right)}};
}

Items chartsOf(const CampaignState& state) {
  Points rates;
  Points traitSets;
  Sample before;
  for (const Sample& sample : state.timeline) {
    traitSets.emplace_back(sample.seconds, sample.traitSets);
    if (sample.seconds - before.seconds < std::max(state.totals.seconds / 60, 0.1)) continue;
    rates.emplace_back(sample.seconds, static_cast<double>(sample.runs - before.runs) /
                                           (sample.seconds - before.seconds));
    before = sample;
  }
  Items charts;
  if (!rates.empty()) charts.emplace_back(chartOf("Runs per second", rates));
  if (!traitSets.empty()) charts.emplace_back(chartOf("Sets of traits tried", traitSets));
  return charts;
}

Items factsOf(const CampaignState& state, const Night& night) {
  const auto dateOf = [](auto moment) { return std::format("{:%F %R} UTC", moment); };
  const auto spent = [&](double seconds) -> std::string {
    if (!night.isRecorded) return kUnknown;
    return (night.isWhole() ? "" : "at least ") + lengthOfTime(seconds);
  };
  Items facts;
  const auto add = [&](const char* term, const std::string& value) {
    facts.emplace_back(Fields{{"term", term}, {"value", value.empty() ? kUnknown : value}});
  };
  add("Began", night.isWhole() ? dateOf(night.firstBegan) : "");
  if (night.isRecorded && (!night.isWhole() || dateOf(night.lastBegan) != dateOf(night.firstBegan)))
    add("Latest run began", dateOf(night.lastBegan));
  add("Seed", fmt::format("{}", fmt::join(night.seeds, ", ")));
  add("Graphs", figure(state.totals.graphs));
  add("Tests run", figure(state.totals.runs));
  add("Duration", lengthOfTime(state.totals.seconds));
  add("Searching, all jobs", spent(night.effort.searching));
  add("Reducing, all jobs", spent(night.effort.reducing));
  add("cfgsmith", fmt::format("{}", fmt::join(night.releases, ", ")));
  return facts;
}

// The other shards may have run what this one seems to lack.
bool isLoneShard(const CampaignState& state) {
  return state.phase != CampaignState::Phase::Merged &&
         std::ranges::any_of(state.streams, [](const auto& s) { return s.second.shards > 1; });
}

Items targetRowsOf(const CampaignState& state, const Night& night, TargetLabels& labels) {
  Items rows;
  for (const auto& [target, record] : state.targets) {
    const std::uint64_t runs = state.tally(target, Counted::Run);
    std::vector<std::string> outcomes;
    if (!record.asked) outcomes.emplace_back("not in this run");
    for (const auto& [key, count] : state.tallies) {
      if (key.target == target && key.what != Counted::Run && count > 0)
        outcomes.push_back(fmt::format("{} {}", figure(count), key.label));
    }
    const std::optional<std::uint64_t> before = runsLastNight(state, target);
    Fields row{{"label", labels.of(target)},
               {"name", unlessEmpty(target == labels.of(target) ? "" : target)},
               {"version", record.version.empty() ? kUnknown : record.version},
               {"runs", figure(runs)},
               {"before", before            ? figure(*before)
                          : night.isWhole() ? "no baseline"
                                            : kUnknown},
               {"outcomes", fmt::format("{}", fmt::join(outcomes, "; "))}};
    if (before.value_or(0) > 0 && !isLoneShard(state)) {
      const double ratio = static_cast<double>(runs) / static_cast<double>(before.value_or(1));
      row["change"] = fmt::format("{:+.0f}%", 100 * (ratio - 1));
      row["style"] = ratio < 0.5 ? "warn" : "";
    }
    rows.emplace_back(row);
  }
  return rows;
}

std::vector<std::string> namesWithNoTest(const TagCounts::Named& named) {
  std::vector<std::string> names;
  for (const auto& [name, tests] : named) {
    if (tests == 0) names.push_back(name);
  }
  return names;
}

Fields coverageOf(const char* title, TagCounts::Named (TagCounts::*namedIn)() const,
                  const CampaignState& state, const Night& night, TargetLabels& labels) {
  const TagCounts::Named all = (night.tried.*namedIn)();
  const std::vector<std::string> untried = namesWithNoTest(all);
  Items tried;
  for (const auto& [name, tests] : all) {
    if (tests > 0) tried.emplace_back(Fields{{"name", name}, {"tests", figure(tests)}});
  }
  Items gaps;
  for (const auto& [target, counts] : state.logbook.tried) {
    std::vector<std::string> missed = namesWithNoTest((counts.*namedIn)());
    std::erase_if(missed, [&](const auto& name) { return std::ranges::contains(untried, name); });
    // A validator's tests are bare graphs, and never have a feature.
    if (missed.empty() || (missed.size() == tried.size() && familyOf(target) == "spirv-val"))
      continue;
    gaps.emplace_back(Fields{
        {"label", labels.of(target)},
        {"missed", missed.size() == tried.size() ? "any of these"
                                                 : fmt::format("{}", fmt::join(missed, ", "))}});
  }
  return {{"title", title},
          {"share", fmt::format("{} of {}", tried.size(), all.size())},
          {"untried", unlessEmpty(fmt::format("{}", fmt::join(untried, ", ")))},
          {"tried", tried},
          {"gaps", gaps}};
}

}  // namespace

Fields healthOf(const CampaignState& state, TargetLabels& labels) {
  const Night night = Night::of(state);
  Fields health{{"facts", factsOf(state, night)},
                {"libraries",
                 night.isRecorded ? fmt::format("{}", fmt::join(night.libraries, "; ")) : kUnknown},
                {"targets", targetRowsOf(state, night, labels)},
                {"isLoneShard", isLoneShard(state) && !state.logbook.baseline.streams.empty()},
                {"charts", chartsOf(state)}};
  if (!night.isRecorded) return health;
  if (!night.isWhole()) health["unrecorded"] = figure(night.unrecordedGraphs);
  health["coverage"] =
      Items{coverageOf("Traits", &TagCounts::namedTraits, state, night, labels),
            coverageOf("Features", &TagCounts::namedFeatures, state, night, labels)};
  return health;
}

}  // namespace cfgsmith::page
