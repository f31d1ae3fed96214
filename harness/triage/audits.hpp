// Which failures that a group has explained are reduced anyway, in case another bug hides there.
#pragma once

#include "harness/triage/task.hpp"

namespace cfgsmith {

class Audits {
 public:
  explicit Audits(std::size_t targets);

  // A run of the search earns its target a share of an audit.
  void earn(std::size_t target) { ++credit_[target]; }
  void offer(const Group& group, const TriageTask& explained);
  // Those that are due and paid for.
  std::vector<TriageTask> take(CampaignState& state);
  void settle(const TriageTask& audit, std::size_t runs);

 private:
  std::vector<std::int64_t> credit_;
  // By group: the latest failure that it explained, and how many of its failures were audited.
  std::map<std::string, TriageTask> waiting_;
  std::map<std::string, std::uint64_t> done_;
};

}  // namespace cfgsmith
