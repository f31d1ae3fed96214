// Whether a bug is a regression, or has only now been seen: the baseline's build can tell.
#pragma once

#include "corpus/store.hpp"
#include "harness/oracle/oracle.hpp"

namespace cfgsmith {

// By the name of the target that has taken their place.
using OldBuilds = std::map<std::string, std::vector<TargetInfo>>;

// Gives each to the targets of its product. Commands are paired in order. Throws an InputError if
// one cannot be started, or is no target's.
OldBuilds pairOldBuilds(const std::vector<std::string>& names,
                        const std::vector<TargetInfo>& targets, const WorkerSetup& setup);

// The baseline's builds of a target that are still there, unchanged. None is a shell command.
std::vector<TargetInfo> survivingBuilds(const TargetInfo& target,
                                        const std::vector<TargetInfo>& targets,
                                        const CampaignState& baseline, const WorkerSetup& setup,
                                        const Deadline& stop);

// Whether a group is new, and has yet to be tried on the baseline's build.
bool awaitsOldBuild(const Group& group, const Finding& finding);
std::vector<Sighting> tryOnOldBuilds(Oracle& oracle, const std::vector<TargetInfo>& builds,
                                     const Finding& finding);
// It is a regression if they passed it.
void concludeOldBuilds(const Store& store, Group& group, Finding finding,
                       const std::vector<Sighting>& sightings);

}  // namespace cfgsmith
