#pragma once

#include "corpus/campaign_state.hpp"

namespace cfgsmith {

// A file of lines `TARGET KIND TEXT`, each silencing the groups that it matches. TARGET is a family
// such as `vulkan`, or `*`. TEXT is part of a signature, or marks that explain the group's;
// without it, any group matches.
class KnownIssues {
 public:
  KnownIssues() = default;
  // Throws an InputError with the line.
  explicit KnownIssues(const std::filesystem::path& file);

  // Silences exactly the groups that match.
  void apply(CampaignState& ledger) const;

 private:
  struct Issue {
    std::string family;
    FaultKind kind;
    std::string text;
  };

  [[nodiscard]] bool silences(const Group& group) const;

  std::vector<Issue> issues_;
};

}  // namespace cfgsmith
