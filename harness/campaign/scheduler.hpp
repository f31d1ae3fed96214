#pragma once

#include "generator/supply/graph_supply.hpp"
#include "harness/campaign/steering.hpp"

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

  // Among the cases of all shards.
  [[nodiscard]] std::uint64_t indexAt(std::uint64_t position) const {
    return position * shards + shard;
  }
  // Compilers get the case at one in so many positions, and validators that at every one.
  [[nodiscard]] std::uint64_t spacingAt(std::uint64_t position) const;
};

struct Scheduled {
  Case testCase;
  bool isTest = false;  // Otherwise it is for validators alone.
  CaseTags tags;
};

std::unique_ptr<GraphSupply> supplyFor(const SchedulerOptions& options, int jobs = 1);

// These are for a position of a shard, which must be in stock, and are thread-safe.

// Whether compilers may have a test there.
bool offersTest(const SchedulerOptions& options, const GraphSupply& graphs, std::uint64_t position);
Scheduled scheduleSkeleton(const SchedulerOptions& options, const GraphSupply& graphs,
                           std::uint64_t position);
// One compiler's test, or a skeleton if no graph there suits a compiler. Targets that are steered
// alike get the same. If it is hashed, it has the passes and version of any `packLeader`.
Scheduled scheduleTest(const SchedulerOptions& options, const GraphSupply& graphs,
                       const Steering& steering, std::uint64_t position,
                       const Case* packLeader = nullptr);

}  // namespace cfgsmith
