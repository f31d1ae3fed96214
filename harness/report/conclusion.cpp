#include "harness/report/conclusion.hpp"

#include <fmt/format.h>

#include <set>

#include "harness/targets/routes.hpp"
#include "support/hash.hpp"
#include "support/spelling.hpp"
#include "support/text.hpp"

namespace cfgsmith {
namespace {

void addMissingShards(const CampaignState& state, std::vector<Problem>& problems) {
  constexpr std::size_t kMostListed = 20;
  std::map<std::uint32_t, std::set<std::uint32_t>> present;
  for (const auto& [name, stream] : state.streams) present[stream.shards].insert(stream.shard);
  for (const auto& [shards, indices] : present) {
    std::vector<std::uint32_t> missing;
    for (std::uint32_t shard = 0; shard < shards && missing.size() < kMostListed; ++shard) {
      if (!indices.contains(shard)) missing.push_back(shard);
    }
    if (missing.empty()) continue;
    problems.push_back(
        {"shards", fmt::format("{} of {} are missing from the merge: {} (counted from 0)",
                               shards - indices.size(), shards, fmt::join(missing, ", "))});
  }
}

std::vector<Problem> problemsOf(const CampaignState& state) {
  std::vector<Problem> problems = failuresToTest(state);
  if (state.phase == CampaignState::Phase::Merged) addMissingShards(state, problems);
  for (const auto& [key, count] : state.tallies) {
    if (key.what == Counted::Error)
      problems.push_back({key.target, fmt::format("{} runs ended in an {}", count, key.label)});
  }
  return problems;
}

// Its target's name may have come to stand for another device. In a merge it may stand for several.
bool couldBeTriaged(const CampaignState& state, const Finding& failure) {
  const auto found = state.targets.find(failure.target);
  if (found == state.targets.end()) return true;
  const auto& [name, record] = *found;
  return record.asked && (state.phase == CampaignState::Phase::Merged ||
                          TargetId::of(name, record.version) == failure.targetId());
}

std::vector<Untriaged> untriagedOf(const CampaignState& state) {
  std::map<std::tuple<std::string, FaultKind, std::string, bool>, Untriaged> bySymptom;
  for (const auto& [id, suspect] : state.suspects) {
    const Finding& failure = suspect.finding;
    const bool isDue = couldBeTriaged(state, failure);
    const Untriaged first{failure.target, failure.fault.kind, headline(failure.fault), 0, id,
                          isDue};
    bySymptom
        .try_emplace({failure.target, failure.fault.kind, failure.fault.signature, isDue}, first)
        .first->second.count += std::max<std::uint64_t>(suspect.count, 1);
  }
  std::vector<Untriaged> untriaged;
  untriaged.reserve(bySymptom.size());
  for (auto& entry : bySymptom) untriaged.push_back(std::move(entry.second));
  return untriaged;
}

}  // namespace

TestCounts TestCounts::of(const CampaignState& state, const std::string& target) {
  const std::uint64_t runs = state.tally(target, Counted::Run);
  const std::uint64_t unjudged =
      state.tally(target, Counted::Inconclusive) + state.tally(target, Counted::Error);
  return {runs - std::min(runs, unjudged), runs + state.tally(target, Counted::Skip)};
}

std::optional<std::string> TestCounts::shortfall() const {
  constexpr std::uint64_t kOfferedPerJudged = 8;
  if (offered == 0) return "it ran no test";
  if (kOfferedPerJudged * judged > offered) return std::nullopt;
  return fmt::format("only {} of its {} tests were run and judged", judged, offered);
}

std::vector<Problem> failuresToTest(const CampaignState& state) {
  std::vector<Problem> problems = state.problems;
  for (const auto& [target, record] : state.targets) {
    // A campaign in format 1 did not judge this itself.
    if (!record.asked || !record.build.empty() || state.phase != CampaignState::Phase::Finished ||
        std::ranges::count(problems, target, &Problem::subject) > 0)
      continue;
    if (auto shortfall = TestCounts::of(state, target).shortfall())
      problems.push_back({target, *shortfall});
  }
  return problems;
}

std::string Untriaged::folder() const {
  return fmt::format(
      "{}-{}-{:08x}", familyOf(target), nameOf(kind),
      static_cast<std::uint32_t>(hashOf(fmt::format("{}{}{}", target, headline, firstSuspect))));
}

std::string headline(const Fault& fault) {
  const bool signatureTells =
      fault.kind == FaultKind::Crash || (!fault.vague && fault.kind != FaultKind::AcceptsInvalid);
  if (signatureTells) return firstLine(fault.signature);
  return firstLine(underRoute(languageIn(fault), fault.message));
}

Conclusion Conclusion::of(const CampaignState& state) {
  Conclusion conclusion{problemsOf(state), untriagedOf(state)};
  for (const Group& group : state.groups) conclusion.groups.push_back(&group);
  std::ranges::sort(conclusion.groups, {}, [](const Group* group) {
    return std::tuple(group->target.name, !group->isNew(), group->standing == Standing::Fixed,
                      ~group->count, group->folder);
  });
  std::uint64_t open = 0;
  for (const Untriaged& some : conclusion.untriaged) open += some.isTonights ? some.count : 0;
  conclusion.grade = !conclusion.problems.empty() ? Grade::NotTested
                     : state.newGroups() > 0      ? Grade::NewFindings
                     : open > 0                   ? Grade::Untriaged
                                                  : Grade::Clean;
  // What it has found so far stands, but its silence means nothing.
  if (state.phase == CampaignState::Phase::Running) {
    conclusion.problems.push_back({"campaign", "it is still running, or was killed"});
    if (conclusion.grade != Grade::NewFindings) conclusion.grade = Grade::NotTested;
  }
  const auto regressions =
      static_cast<std::uint64_t>(std::ranges::count_if(state.groups, [](const Group& group) {
        return group.isNew() && group.standing == Standing::Regression;
      }));
  conclusion.sentence = fmt::format(
      "{} of findings, {} new{}{}{}", countOf(unfixedGroups(state), "group"), state.newGroups(),
      regressions > 0 ? fmt::format(" ({})", countOf(regressions, "regression")) : "",
      open > 0 ? fmt::format("; {} untriaged", countOf(open, "failure")) : "",
      conclusion.problems.empty() ? "" : "; it could not test all that it was asked to");
  return conclusion;
}

std::string_view Conclusion::verdict() const {
  constexpr std::array kWords{"Clean", "Untriaged failures", "New findings", "Not tested"};
  return kWords.at(static_cast<std::size_t>(grade));
}

std::size_t unfixedGroups(const CampaignState& state) {
  return state.groups.size() - static_cast<std::size_t>(std::ranges::count(
                                   state.groups, Standing::Fixed, &Group::standing));
}

}  // namespace cfgsmith
