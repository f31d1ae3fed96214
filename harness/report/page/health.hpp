#pragma once

#include "harness/report/page/fields.hpp"

namespace cfgsmith::page {

// When the campaign ran, with what, how much, and on what kinds of test.
Fields healthOf(const CampaignState& state, TargetLabels& labels);

}  // namespace cfgsmith::page
