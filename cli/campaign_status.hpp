#pragma once

#include "cli/options.hpp"
#include "harness/report/report.hpp"

namespace cfgsmith::cli {

inline Exit exitStatusOf(const CampaignState& state) {
  switch (Conclusion::of(state).grade) {
    case Conclusion::Grade::Clean: return Exit::Success;
    case Conclusion::Grade::Untriaged: return Exit::OutOfTime;
    case Conclusion::Grade::NewFindings: return Exit::Negative;
    default: return Exit::NotTested;
  }
}

}  // namespace cfgsmith::cli
