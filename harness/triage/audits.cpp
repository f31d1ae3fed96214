#include "harness/triage/audits.hpp"

#include <bit>

namespace cfgsmith {
namespace {

// So audits get at most a fifth of the runs.
constexpr std::int64_t kCreditsPerRun = 4;
constexpr std::int64_t kFirstCredit = 400 * kCreditsPerRun;
constexpr std::int64_t kDeposit = 100 * kCreditsPerRun;
// What many audits have not found is rare, so they thin out as a group's count grows.
constexpr std::uint64_t kAuditsPerDoubling = 2;

// No other bug can show behind one that fails nearly every case with its trigger. Hangs are too
// dear. A baseline's groups have had their audits, and have controls.
bool mayHideAnother(const Group& group) {
  return !group.flaky && !group.inBaseline && group.fault.kind != FaultKind::Hang &&
         !group.trigger.isComplete() && 4 * group.count < 3 * group.chances;
}

}  // namespace

Audits::Audits(std::size_t targets) : credit_(targets, kFirstCredit) {}

void Audits::offer(const Group& group, const TriageTask& explained) {
  const Suspect& suspect = explained.suspect;
  if (!mayHideAnother(group) || suspect.finding.fault.circumstance != Fault::Circumstance::None)
    return;
  waiting_.insert_or_assign(group.folder, TriageTask{TriageTask::Purpose::Audit, explained.target,
                                                     suspect, 0, group.folder});
}

std::vector<TriageTask> Audits::take(CampaignState& state) {
  std::vector<std::pair<std::uint64_t, std::string>> order;
  order.reserve(waiting_.size());
  for (const auto& [group, task] : waiting_) order.emplace_back(done_[group], group);
  std::ranges::sort(order);
  std::vector<TriageTask> due;
  for (const auto& [done, name] : order) {
    const Group* const group = state.groupNamed(name);
    std::int64_t& credit = credit_[waiting_.at(name).target];
    if (group == nullptr || done >= kAuditsPerDoubling * std::bit_width(group->count) ||
        credit <= 0)
      continue;
    credit -= kDeposit;
    ++done_[name];
    due.push_back(std::move(waiting_.extract(name).mapped()));
  }
  return due;
}

void Audits::settle(const TriageTask& audit, std::size_t runs) {
  credit_[audit.target] += kDeposit - kCreditsPerRun * static_cast<std::int64_t>(runs);
}

}  // namespace cfgsmith
