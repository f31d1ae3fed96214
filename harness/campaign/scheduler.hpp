#pragma once

#include "corpus/campaign_state.hpp"
#include "generator/sampler.hpp"

namespace cfgsmith {

struct SchedulerOptions {
  std::uint64_t seed = 0;
  std::uint32_t shard = 0;
  std::uint32_t shards = 1;
  std::optional<BlockId> blocks;
  std::vector<CallGraph> corpus;
  std::optional<Features> features;  // Those that tests may use; all if absent.
  bool forValidators = true;
  bool forCompilers = true;
};

struct Scheduled {
  Case testCase;
  bool isTest = false;  // Otherwise it is for validators alone.
  CaseTags tags;
};

// The case at this position of a shard. A test is drawn from a few candidates by their priority.
// Thread-safe.
Scheduled schedule(const SchedulerOptions& options, const CampaignState& state,
                   std::uint64_t position);

}  // namespace cfgsmith
