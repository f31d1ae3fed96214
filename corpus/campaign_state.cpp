#include "corpus/campaign_state.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/hash.hpp"

namespace cfgsmith {

std::string_view Group::status() const {
  if (standing == Standing::Fixed) return "fixed";
  if (silenced) return "known";
  if (standing == Standing::StillFailing) return rerun ? "still failing" : "not rerun";
  return standing == Standing::New ? "new" : "regression";
}

Group Group::of(const Finding& finding, bool reduced) {
  const std::string identity =
      fmt::format("{}{}{}{}", finding.targetId().product, finding.fault.signature,
                  finding.trigger.needed.text(), asBytes(finding.job.test.module));
  Group group{fmt::format("{}-{}-{:08x}", familyOf(finding.target), nameOf(finding.fault.kind),
                          static_cast<std::uint32_t>(hashOf(identity))),
              finding.targetId(),
              finding.fault,
              finding.trigger,
              finding.graph().size(),
              finding.flaky,
              reduced};
  group.fault.trace = {};
  return group;
}

TallyKey TallyKey::of(std::string target, Counted what, const std::string& reason) {
  constexpr std::array kWords{"runs", "passed", "failed", "skipped", "inconclusive", "error"};
  const std::string word = kWords.at(static_cast<std::size_t>(what));
  return {std::move(target), what,
          reason.empty()          ? word
          : what == Counted::Pass ? reason
                                  : word + ": " + reason};
}

std::uint64_t CampaignState::addSuspect(Suspect suspect) {
  suspect.runsBefore = tally(suspect.finding.target, Counted::Run);
  suspects.emplace(++lastSuspect, std::move(suspect));
  return lastSuspect;
}

std::uint64_t CampaignState::tally(const std::string& target, Counted what) const {
  std::uint64_t total = 0;
  for (auto entry = tallies.lower_bound({target, what});
       entry != tallies.end() && entry->first.target == target && entry->first.what == what;
       ++entry)
    total += entry->second;
  return total;
}

Group* CampaignState::groupNamed(const std::string& folder) {
  const auto found = std::ranges::find(groups, folder, &Group::folder);
  return found == groups.end() ? nullptr : &*found;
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
