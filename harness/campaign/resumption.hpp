// How this run of a campaign stands to the runs, and the night, before it.
#pragma once

#include "harness/campaign/options.hpp"

namespace cfgsmith {

// The targets as this campaign, or else its baseline, last knew them.
std::map<std::string, TargetRecord> targetsBefore(const CampaignState& state,
                                                  const CampaignOptions& options);

// Records this run's targets, and returns the stream of cases that it continues. Whatever was
// learnt of another build, or with other options, is marked to be tried again.
Stream& resume(CampaignState& state, const CampaignOptions& options);

}  // namespace cfgsmith
