#pragma once

#include "corpus/campaign_state.hpp"
#include "generator/supply/graph_supply.hpp"

namespace cfgsmith {

// The only graphs that a campaign is to try.
struct GraphQuery {
  Constraint constraint;
  Engine engine = Engine::Default;
  std::optional<SpirvVersion> version;  // That of the rules, if the user named one.
  bool needsValidator = false;          // It asks for broken rules.
  std::string text;                     // Tells one constraint from another.
};

struct SchedulerOptions {
  std::uint64_t seed = 0;
  std::uint32_t shard = 0;
  std::uint32_t shards = 1;
  std::optional<BlockId> blocks;
  std::vector<CallGraph> corpus;
  std::optional<GraphQuery> query;
  std::optional<Features> features;  // Those that tests may use; all if absent.
  bool forValidators = true;
  bool forCompilers = true;
  bool forHardware = false;

  // Among the cases of all shards.
  [[nodiscard]] std::uint64_t indexAt(std::uint64_t position) const {
    return position * shards + shard;
  }
};

struct Scheduled {
  Case testCase;
  bool isTest = false;  // Otherwise it is for validators alone.
  CaseTags tags;
};

std::unique_ptr<GraphSupply> supplyFor(const SchedulerOptions& options, int jobs = 1);

// The case at this position of a shard, which must be in stock. A test is drawn from a few
// candidates by their priority. Thread-safe.
Scheduled schedule(const SchedulerOptions& options, const GraphSupply& graphs,
                   const CampaignState& state, std::uint64_t position);

}  // namespace cfgsmith
