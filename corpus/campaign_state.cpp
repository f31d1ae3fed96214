#include "corpus/campaign_state.hpp"

#include <fmt/core.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>

namespace cfgsmith {
namespace {

auto rankOf(const Group& group) {
  return std::tuple(group.standing == Standing::Fixed, group.flaky,
                    group.fault.goesByShape() ? group.marks.count() : 0, group.blocks,
                    !group.reduced);
}

// Whether a crash in another place is probably the same: it needs all that the small one needs.
// A case that was not reduced has most marks by chance, so it shows nothing.
bool accountsFor(const Group& small, const Group& large) {
  const auto isSettled = [](const Group& group) {
    return group.reduced && !group.flaky && group.standing != Standing::Fixed;
  };
  return small.target == large.target && small.fault.crashesLike(large.fault) && isSettled(small) &&
         isSettled(large) && small.marks.areTelling() && small.marks.within(large.marks);
}

void absorb(Group& host, const Group& guest) {
  host.otherStacks.insert(guest.otherStacks.begin(), guest.otherStacks.end());
  if (guest.fault.hasOnlyAStack()) host.otherStacks.insert(guest.fault.signature);
  host.count += guest.count;
  host.chances += guest.chances;
  host.silenced |= guest.silenced;
  host.foundAfter = std::min(host.foundAfter, guest.foundAfter);
  if (host.standing != guest.standing) host.standing = Standing::StillFailing;
}

}  // namespace

std::string_view Group::status() const {
  if (standing == Standing::Fixed) return "fixed";
  return silenced ? "known" : standing == Standing::New ? "new" : "still failing";
}

Group Group::of(const Finding& finding, bool reduced) {
  const std::string identity = fmt::format("{}{}{}{}", finding.target, finding.fault.signature,
                                           finding.marks.text(), asBytes(finding.job.test.module));
  const auto hash = static_cast<std::uint32_t>(XXH3_64bits(identity.data(), identity.size()));
  Group group{
      fmt::format("{}-{}-{:08x}", familyOf(finding.target), nameOf(finding.fault.kind), hash),
      finding.target,
      finding.fault,
      finding.marks,
      finding.graph().size(),
      finding.flaky,
      reduced};
  group.fault.trace.clear();
  return group;
}

Group* CampaignState::nearestGroup(const std::string& target, const Fault& fault,
                                   const CaseTags& marks) {
  Group* nearest = nullptr;
  for (Group& group : groups) {
    if (!group.sameSymptom(target, fault) || group.standing == Standing::Fixed) continue;
    if (nearest == nullptr || group.marks.missingFrom(marks) < nearest->marks.missingFrom(marks))
      nearest = &group;
  }
  return nearest;
}

Group* CampaignState::groupFor(const std::string& target, const Fault& fault,
                               const CaseTags& marks) {
  Group* nearest = nearestGroup(target, fault, marks);
  const bool fits = nearest != nullptr && (!fault.vague || nearest->marks.within(marks));
  return fits && !nearest->flaky ? nearest : nullptr;
}

bool CampaignState::add(Group group, std::vector<std::string>& superseded) {
  const std::string offered = group.folder;
  const auto explains = [](const Group& small, const Group& large) {
    if (!small.sameSymptom(large.target, large.fault)) return accountsFor(small, large);
    return !small.fault.vague || large.flaky || small.marks.explain(large.marks);
  };
  const auto host = std::ranges::find_if(groups, [&](const Group& other) {
    return (explains(other, group) || explains(group, other)) && rankOf(other) <= rankOf(group);
  });
  if (host != groups.end()) {
    absorb(*host, group);
    return false;
  }
  // It is the best of its kind, and takes over all those that it resembles.
  std::erase_if(groups, [&](const Group& other) {
    if (!explains(group, other) && !explains(other, group)) return false;
    absorb(group, other);
    if (other.folder != offered) superseded.push_back(other.folder);
    return true;
  });
  groups.push_back(std::move(group));
  return true;
}

void CampaignState::takeSample(const Sample& sample) {
  constexpr std::size_t kMostSamples = 400;
  if (timeline.size() == kMostSamples) {
    for (std::size_t kept = 0; kept < kMostSamples / 2; ++kept)
      timeline[kept] = timeline[2 * kept + 1];
    timeline.resize(kMostSamples / 2);
  }
  if (timeline.empty() || sample.seconds - timeline.back().seconds > sample.seconds / kMostSamples)
    timeline.push_back(sample);
}

std::size_t CampaignState::newGroups() const {
  return static_cast<std::size_t>(std::ranges::count_if(groups, &Group::isNew));
}

}  // namespace cfgsmith
