// When two findings are one bug, and the one way into a campaign's groups.
#pragma once

#include "corpus/store.hpp"
#include "harness/execution/discovery.hpp"

namespace cfgsmith {

// Whether its test is known to fail on the target's present build.
bool isFailing(const Group& group);
bool awaitsMeasurement(const Group& group);
// Null if it is absent or retired.
const TargetInfo* targetInService(const std::vector<TargetInfo>& targets, const TargetId& id);

bool areOneBug(const Group& one, const Group& other);

// A finding's group. Its name says nothing of the target's path, so that of the second target of a
// product ends in `-2`, whichever fails first.
Group groupAmong(const std::vector<TargetInfo>& targets, const Finding& finding, bool reduced);

// Adds a group and writes its finding, or merges it with those that are the same bug. Returns
// whether it is a bug that the campaign did not have.
bool fileGroup(Store& store, Group group, Finding finding);

// Nothing if someone has removed or damaged its folder.
std::optional<Finding> findingOf(const Store& store, const Group& group);
// Writes a group's folder, with what the group now knows of the finding.
void saveGroup(const Store& store, const Group& group, Finding finding);

}  // namespace cfgsmith
