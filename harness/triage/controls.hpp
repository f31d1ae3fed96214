// A partial trigger also covers cases that its bug does not fail, so a new bug could hide there.
// Controls are such cases that passed. One that fails on a later build shows a bug that is new.
#pragma once

#include "corpus/campaign_state.hpp"
#include "harness/oracle/oracle.hpp"

namespace cfgsmith {

inline constexpr std::uint32_t kMostControlsPerTarget = 400;

class ControlKeeper {
 public:
  explicit ControlKeeper(CampaignState& state) : state_(state) {}

  // Keeps a case that has passed, if some group has few controls or none with all of its tags.
  void offer(const TargetInfo& target, const Case& source, const CaseTags& tags,
             const Verdict& verdict);

 private:
  struct Coverage {
    std::size_t controls = 0;
    CaseTags tags;
  };

  Coverage& coverageOf(const std::string& target, const CaseTags& trigger);

  CampaignState& state_;
  std::map<std::string, std::vector<std::pair<CaseTags, Coverage>>> coverage_;  // By target.
};

// Whether a bug from an earlier build could explain away this control's failure.
bool isWorthRerunning(const Control& control, const TargetInfo& target,
                      const std::vector<Group>& groups);
// Its failure, if it now fails. One that this version of cfgsmith writes differently is not run.
std::optional<Finding> rerunControl(Oracle& oracle, const TargetInfo& target,
                                    const Control& control);

}  // namespace cfgsmith
