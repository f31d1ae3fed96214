#pragma once

#include <functional>

#include "corpus/store.hpp"
#include "harness/campaign/scheduler.hpp"
#include "harness/oracle/oracle.hpp"
#include "harness/triage/known_issues.hpp"
#include "harness/triage/old_builds.hpp"

namespace cfgsmith {

struct CampaignOptions {
  std::vector<TargetInfo> targets;
  std::vector<std::string> askedFor;  // The names that the user gave them by, normalised.
  SchedulerOptions cases;
  WorkerSetup workers;
  std::optional<std::uint64_t> count;  // Over all shards and all runs of the campaign.
  std::optional<Seconds> time;         // For this run.
  int jobs = 1;
  std::optional<std::uint32_t> largestPack;  // In tests; if absent, as suits each target.
  Seconds timeLimit = kDefaultTimeLimit;     // For one ordinary job.
  KnownIssues knownIssues;
  const Store* baseline = nullptr;
  OldBuilds baselineTargets;  // Those that the user named.

  // Called with the totals so far and the number of groups.
  std::function<void(const Sample&, std::size_t)> onProgress = [](const Sample&, std::size_t) {};
  std::function<void(const std::string&)> onNews = [](const std::string&) {};

  // This shard's part of the count.
  [[nodiscard]] std::optional<std::uint64_t> share() const {
    if (!count) return std::nullopt;
    return *count / cases.shards + (cases.shard < *count % cases.shards ? 1 : 0);
  }
};

}  // namespace cfgsmith
