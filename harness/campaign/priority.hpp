#pragma once

#include "corpus/campaign_state.hpp"

namespace cfgsmith {

// How likely a test is to show a bug that the campaign has not found, relative to other tests.
double priorityOf(const CaseTags& tags, const CampaignState& state);

}  // namespace cfgsmith
