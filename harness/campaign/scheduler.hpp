#pragma once

#include "corpus/campaign_state.hpp"
#include "generator/sampler.hpp"

namespace cfgsmith {

struct SchedulerOptions {
  std::uint64_t seed = 0;
  std::optional<BlockId> blocks;
  std::vector<Graph> corpus;
  std::optional<Features> features;  // Those that tests may use; all if absent.
  bool forValidators = true;
  bool forCompilers = true;
};

struct Scheduled {
  Case testCase;
  bool isTest = false;  // Otherwise it is for validators alone.
  TraitSet traits;
  CaseTags marks;
};

// The index-th case of a campaign. A test is drawn from a few candidates by their appeal.
// Thread-safe.
Scheduled supply(const SchedulerOptions& options, const CampaignState& ledger, std::uint64_t index);

}  // namespace cfgsmith
