#include "harness/report/night.hpp"

#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <re2/re2.h>

namespace cfgsmith {
namespace {

// Unlike the state's own seed, the streams' names cover every run and every shard.
std::set<std::uint64_t> seedsOfStreams(const CampaignState& state) {
  static const RE2 kSeed(R"(^seed (\d+),)", RE2::Latin1);
  std::set<std::uint64_t> seeds;
  for (const auto& [name, stream] : state.streams) {
    if (std::uint64_t seed = 0; RE2::PartialMatch(name, kSeed, &seed)) seeds.insert(seed);
  }
  return seeds;
}

void addVersionLines(const std::string& versions, Night& night) {
  for (absl::string_view line : absl::StrSplit(versions, '\n', absl::SkipEmpty())) {
    auto& known = absl::ConsumePrefix(&line, "cfgsmith ") ? night.releases : night.libraries;
    if (!std::ranges::contains(known, std::string(line))) known.emplace_back(line);
  }
}

}  // namespace

Night Night::of(const CampaignState& state) {
  const std::vector<Sitting>& sittings = state.logbook.sittings;
  Night night{seedsOfStreams(state), !sittings.empty(), state.totals.graphs};
  if (sittings.empty()) return night;
  night.firstBegan = night.lastBegan = sittings[0].began;
  for (const Sitting& sitting : sittings) {
    night.unrecordedGraphs -= std::min(night.unrecordedGraphs, sitting.graphs);
    night.firstBegan = std::min(night.firstBegan, sitting.began);
    night.lastBegan = std::max(night.lastBegan, sitting.began);
    addVersionLines(sitting.versions, night);
    night.effort.searching += sitting.effort.searching;
    night.effort.reducing += sitting.effort.reducing;
  }
  for (const auto& [target, counts] : state.logbook.tried) night.tried.add(counts);
  return night;
}

std::optional<std::uint64_t> runsLastNight(const CampaignState& state, const std::string& target) {
  const BaselineRuns& baseline = state.logbook.baseline;
  if (baseline.streams.empty()) return std::nullopt;
  const auto runs = baseline.byTarget.find(target);
  return runs == baseline.byTarget.end() ? 0 : runs->second;
}

}  // namespace cfgsmith
