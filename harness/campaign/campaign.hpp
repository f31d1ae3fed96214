#pragma once

#include <functional>

#include "corpus/store.hpp"
#include "harness/campaign/scheduler.hpp"
#include "harness/execution/discovery.hpp"
#include "harness/triage/known_issues.hpp"

namespace cfgsmith {

inline constexpr Seconds kDefaultTimeLimit{2};

struct CampaignOptions {
  std::vector<TargetInfo> targets;
  SchedulerOptions supply;
  WorkerSetup workers;
  std::optional<std::uint64_t> count;  // Over all shards and all runs of the campaign.
  std::optional<Seconds> time;         // For this run.
  std::uint32_t shard = 0;
  std::uint32_t shards = 1;
  int jobs = 1;
  Seconds timeLimit = kDefaultTimeLimit;  // For one ordinary job.
  KnownIssues knownIssues;
  const Store* baseline = nullptr;

  // Called from any thread, but one at a time, with the totals so far and the number of groups.
  std::function<void(const Sample&, std::size_t)> onProgress = [](const Sample&, std::size_t) {};
  std::function<void(const std::string&)> onNews = [](const std::string&) {};
};

// Runs or resumes a campaign until its count or time is reached, or `stop` is set.
void runCampaign(Store& store, const CampaignOptions& options, const std::atomic<bool>& stop);

}  // namespace cfgsmith
