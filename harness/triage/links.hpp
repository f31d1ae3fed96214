// Groups that are one bug, which shows as several kinds or on several targets. They stay apart, as
// each may yet be fixed alone. The evidence is that each one's case stands in for the other's.
#pragma once

#include "corpus/store.hpp"
#include "harness/oracle/oracle.hpp"

namespace cfgsmith {

// A group's finding, with the group's trigger, and the target that it still fails on.
struct LiveFinding {
  std::string group;
  const TargetInfo* target;
  Finding finding;
};

// Whether areLinked() has anything to try.
bool mayBeLinked(const LiveFinding& one, const LiveFinding& other);
bool areLinked(Oracle& oracle, const LiveFinding& one, const LiveFinding& other);

using GroupPair = std::pair<std::string, std::string>;
// Writes these and the stored links into both of their folders, and drops those to lost groups.
void saveLinks(const Store& store, const std::vector<GroupPair>& added = {});

}  // namespace cfgsmith
