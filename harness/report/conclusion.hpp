// What a campaign's state comes to. Every report, and the exit status, is drawn from this.
#pragma once

#include "corpus/campaign_state.hpp"

namespace cfgsmith {

struct TestCounts {
  std::uint64_t judged = 0;
  std::uint64_t offered = 0;

  static TestCounts of(const CampaignState& state, const std::string& target);
  // Why these are too few for the target to count as tested, if they are.
  [[nodiscard]] std::optional<std::string> shortfall() const;
};

// Those of its problems that a merge has to carry over; it works the others out anew.
std::vector<Problem> failuresToTest(const CampaignState& state);

// The failures of one symptom that no one has had time to look into.
struct Untriaged {
  std::string target;
  FaultKind kind;
  std::string headline;
  std::uint64_t count = 0;
  std::uint64_t firstSuspect = 0;
  bool isTonights = true;  // The latest run was to test its target.

  [[nodiscard]] std::string folder() const;
};

struct Conclusion {
  // From best to worst.
  enum class Grade : std::uint8_t { Clean, Untriaged, NewFindings, NotTested };

  std::vector<Problem> problems;
  std::vector<Untriaged> untriaged;
  std::vector<const Group*> groups;  // By target; those that need attention first.
  Grade grade = Grade::Clean;
  std::string sentence;  // It does not count fixed groups.

  // The state must outlive it.
  static Conclusion of(const CampaignState& state);
  // The grade in plain words.
  [[nodiscard]] std::string_view verdict() const;
};

std::size_t unfixedGroups(const CampaignState& state);

// The first line of what went wrong.
std::string headline(const Fault& fault);

}  // namespace cfgsmith
