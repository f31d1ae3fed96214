#include "harness/triage/triage.hpp"

#include <bit>

namespace cfgsmith {
namespace {

// A run earns one credit, and an attempt at reduction costs this many.
constexpr std::int64_t kCreditsPerAttempt = 2;
constexpr std::int64_t kDeposit = 400;
constexpr std::size_t kMostWaitingPerSymptom = 32;

}  // namespace

Triage::Triage(Store& store, const std::vector<TargetInfo>& targets)
    : store_(store), targets_(targets), credit_(targets.size()) {
  // A reduction that an earlier run had no time for.
  for (const Group& group : store.ledger.groups) {
    const auto target = std::ranges::find(targets, group.target, &TargetInfo::name);
    if (group.reduced || target == targets.end()) continue;
    waiting_.push_back({static_cast<std::size_t>(target - targets.begin()),
                        Finding::load(store.folderOf(group)).source,
                        {group.fault},
                        group.marks,
                        0});
  }
}

void Triage::creditRun(std::size_t target) {
  ++credit_[target].forHangs;
  ++credit_[target].forOthers;
}

std::int64_t& Triage::creditFor(const Suspect& suspect) {
  Credit& credit = credit_[suspect.target];
  return suspect.trial.fault->kind == FaultKind::Hang ? credit.forHangs : credit.forOthers;
}

bool Triage::sameSymptom(const Suspect& left, const Suspect& right) {
  return left.target == right.target && left.trial.fault->resembles(*right.trial.fault);
}

Group* Triage::groupFor(const Suspect& suspect) {
  return store_.ledger.groupFor(targets_[suspect.target].name, *suspect.trial.fault, suspect.marks);
}

Group* Triage::nearestGroup(const Suspect& suspect) {
  return store_.ledger.nearestGroup(targets_[suspect.target].name, *suspect.trial.fault,
                                    suspect.marks);
}

void Triage::report(Suspect suspect) {
  if (Group* group = groupFor(suspect)) {
    group->count += suspect.count;
    // Ever more rarely, reduce one anyway: it may be smaller, or another bug in the same clothes.
    if (group->count < 8 || !std::has_single_bit(group->count)) return;
    suspect.count = 0;
  }
  const auto alike = [&](const Suspect& other) { return sameSymptom(other, suspect); };
  if (static_cast<std::size_t>(std::ranges::count_if(waiting_, alike)) < kMostWaitingPerSymptom) {
    waiting_.push_back(std::move(suspect));
  } else if (Group* nearest = nearestGroup(suspect)) {
    nearest->count += suspect.count;
  } else {
    std::ranges::find_if(waiting_, alike)->count += suspect.count;
  }
}

std::vector<Suspect> Triage::takeDue(bool timeToReduce) {
  // Unexplained failures before second looks, and small graphs, which reduce fastest, first.
  std::ranges::stable_sort(waiting_, {}, [](const Suspect& suspect) {
    return std::pair(suspect.count == 0, suspect.testCase.recipe.subject().size());
  });
  std::vector<Suspect> due;
  for (Suspect& suspect : std::exchange(waiting_, {})) {
    if (Group* group = suspect.count > 0 ? groupFor(suspect) : nullptr) {
      group->count += suspect.count;
      continue;
    }
    const bool unheardOf = nearestGroup(suspect) == nullptr;
    const bool twin =
        std::ranges::any_of(due, [&](const Suspect& other) { return sameSymptom(other, suspect); });
    if (twin || !(unheardOf || (timeToReduce && creditFor(suspect) > 0))) {
      waiting_.push_back(std::move(suspect));
    } else {
      creditFor(suspect) -= kDeposit;
      due.push_back(std::move(suspect));
    }
  }
  return due;
}

void Triage::conclude(const Suspect& suspect, const Investigation& investigation) {
  const std::int64_t price = kCreditsPerAttempt * static_cast<std::int64_t>(investigation.cost);
  creditFor(suspect) += kDeposit - price;
  if (!investigation.finding) {
    store_.ledger.tallies[{targets_[suspect.target].name, investigation.note}] += suspect.count;
    return;
  }
  // Half reduced, it would pass for a new group whatever its cause.
  if (Group* nearest = investigation.reduced ? nullptr : nearestGroup(suspect);
      nearest != nullptr && nearest->reduced) {
    nearest->count += suspect.count;
    return;
  }
  Group group = Group::of(*investigation.finding, investigation.reduced);
  group.foundAfter = store_.ledger.totals.seconds;
  group.count = std::max<std::uint64_t>(suspect.count, 1);
  if (Group* countedIn = suspect.count == 0 ? nearestGroup(suspect) : nullptr)
    countedIn->count -= std::min<std::uint64_t>(countedIn->count, 1);
  const std::size_t groupsBefore = store_.ledger.groups.size();
  store_.add(*investigation.finding, group);
  if (store_.ledger.groups.size() > groupsBefore && group.fault.kind != FaultKind::Hang)
    creditFor(suspect) += price;
}

void Triage::close() {
  for (const Suspect& suspect : std::exchange(waiting_, {})) {
    Group* nearest = nearestGroup(suspect);
    (nearest != nullptr ? nearest->count
                        : store_.ledger.tallies[{targets_[suspect.target].name,
                                                 "failed, with no time left to confirm it"}]) +=
        suspect.count;
  }
}

}  // namespace cfgsmith
