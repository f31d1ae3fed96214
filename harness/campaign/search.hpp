// One case of the search, on every target.
#pragma once

#include "harness/campaign/options.hpp"
#include "harness/triage/triage.hpp"

namespace cfgsmith {

struct Attempt {
  std::size_t target;
  CaseTags tags;  // Of the case as this target sees it.
  Verdict verdict;
  // For a fault: the first look into it, and how that went.
  std::optional<std::pair<TriageTask, Resolution>> triaged;
};

struct SearchResult {
  Scheduled scheduled;
  std::vector<Attempt> attempts;

  [[nodiscard]] bool wasCutShort() const {
    return std::ranges::any_of(attempts, &Verdict::wasCutShort, &Attempt::verdict);
  }
};

// Thread-safe.
SearchResult searchOnce(Oracle& oracle, const CampaignOptions& options, const Triage& triage,
                        Scheduled scheduled, const Deadline& reductionEnd);

// Counts it, and learns from its passes. Its faults are for the caller to conclude.
void recordSearch(Store& store, const CampaignOptions& options, Triage& triage,
                  const SearchResult& result);

}  // namespace cfgsmith
