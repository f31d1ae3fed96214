// What the search has learnt of one target, and what follows for its next tests.
#pragma once

#include "corpus/campaign_state.hpp"
#include "harness/execution/discovery.hpp"

namespace cfgsmith {

// A view of a campaign at one moment. It does not change, so threads may share it.
class Steering {
 public:
  using TraitCounts = decltype(CampaignState::traitSets);

  // With nothing learnt, for single tests.
  Steering() = default;
  Steering(const CampaignState& state, std::shared_ptr<const TraitCounts> tried,
           const TargetInfo& info, bool packs);

  // The relative odds for a graph: higher for traits that find bugs and sets of them seldom tried.
  [[nodiscard]] double priorityOf(const TraitSet& traits) const;
  // The time that failures already seen would probably cost a case with these tags, in tests.
  [[nodiscard]] double wasteOn(const CaseTags& tags) const;

  Description target;
  bool getsPacks = false;
  bool hasFailed = false;

 private:
  struct Hazard {
    CaseTags tags;
    double waste;
  };

  void addOpenFailures(const CampaignState& state, const std::string& name);
  [[nodiscard]] bool isStillWorthMeeting(const Group& group) const;
  [[nodiscard]] double costOf(FaultKind kind) const;

  std::shared_ptr<const TraitCounts> tried_ = std::make_shared<TraitCounts>();
  std::vector<Hazard> hazards_;
};

}  // namespace cfgsmith
