// A campaign's logbook, summed over its runs and shards.
#pragma once

#include "corpus/campaign_state.hpp"

namespace cfgsmith {

struct Night {
  std::set<std::uint64_t> seeds;
  // If not, all that follows is unknown.
  bool isRecorded = false;
  // Those of a release that kept no logbook. What follows leaves them out.
  std::uint64_t unrecordedGraphs = 0;
  std::chrono::sys_seconds firstBegan;
  std::chrono::sys_seconds lastBegan;
  std::vector<std::string> releases;   // Of cfgsmith, such as `0.3.0`.
  std::vector<std::string> libraries;  // Each with its version.
  Effort effort;
  TagCounts tried;

  static Night of(const CampaignState& state);
  [[nodiscard]] bool isWhole() const { return isRecorded && unrecordedGraphs == 0; }
};

// Nothing if no baseline is on record.
std::optional<std::uint64_t> runsLastNight(const CampaignState& state, const std::string& target);

}  // namespace cfgsmith
