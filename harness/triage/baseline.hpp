// Findings from earlier builds: a baseline's, or a resumed campaign's own.
#pragma once

#include "corpus/store.hpp"
#include "harness/oracle/replay.hpp"

namespace cfgsmith {

// Takes over all of a baseline's groups, open failures and controls, whether or not their targets
// are here.
void inherit(Store& store, const Store& baseline, const std::vector<TargetInfo>& targets,
             bool isFirstRun);

// The target itself, or a newcomer that may be its next build, since that usually has a new path.
const TargetInfo* heirOf(const TargetId& old, const std::vector<TargetInfo>& targets,
                         const std::map<std::string, TargetRecord>& before);

// A finding to run again, because its standing is not known for the target's present build.
struct Rerun {
  std::string group;
  const TargetInfo* target;
  bool isSameBuild = false;  // As the one that the finding last failed on.
};

// Also passes open failures on to the targets that have taken the place of theirs. `before` has the
// targets as the baseline and this campaign last knew them.
std::vector<Rerun> planReruns(CampaignState& state, const std::vector<TargetInfo>& targets,
                              const std::map<std::string, TargetRecord>& before);
void concludeRerun(Store& store, const Rerun& rerun, const Replay& replay);

}  // namespace cfgsmith
