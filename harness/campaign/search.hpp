// A round of the search: some consecutive cases, on every target.
#pragma once

#include "harness/campaign/packing.hpp"
#include "harness/triage/triage.hpp"

namespace cfgsmith {

// One case on one target.
struct Attempt {
  std::uint64_t position;
  std::size_t target;
  Scheduled scheduled;
  Verdict verdict;
  bool ranAlone = true;
  // For a fault: the first look into it, and how that went.
  std::unique_ptr<std::pair<TriageTask, Resolution>> triaged;
};

// What one thread does at a time: a case for all the validators, or a few for one compiler.
struct Batch {
  std::optional<std::size_t> compiler;
  std::vector<std::uint64_t> positions;
  bool wasBegun = false;
  std::vector<Attempt> attempts;
};

// All that a round's batches go by. It is fixed when the round opens.
struct RoundPlan {
  const CampaignOptions& options;
  const GraphSupply& graphs;
  std::shared_ptr<const TriageSnapshot> triage;
  std::vector<Steering> steering;  // By target, like the next.
  std::vector<PackSizer> packs;
  Deadline searchEnd;
  Deadline reductionEnd;

  // In the order in which to begin them.
  [[nodiscard]] std::vector<Batch> batchesFor(std::uint64_t first, std::uint64_t count) const;
  // Thread-safe.
  void perform(Oracle& oracle, Batch& batch) const;
};

// Counts the attempts at one case, and learns from them. Their faults are for the caller to
// conclude.
void recordCase(Store& store, const CampaignOptions& options, Triage& triage,
                std::span<Attempt* const> attempts);

}  // namespace cfgsmith
