#pragma once

#include "corpus/campaign_state.hpp"

namespace cfgsmith {

// A file of lines `TARGET KIND TEXT`, each silencing the groups that it describes. The manual's
// page on campaigns has the format.
class KnownIssues {
 public:
  KnownIssues() = default;
  // Both throw an InputError with the line.
  explicit KnownIssues(const std::filesystem::path& file);
  KnownIssues(const std::string& text, const std::string& source);

  // The line that silences this finding's bug, and no other.
  static std::string lineFor(const Finding& finding);

  [[nodiscard]] bool silences(const Group& group) const;
  // Silences exactly the groups that match.
  void apply(CampaignState& state) const;

 private:
  struct Issue {
    std::string target;
    FaultKind kind;
    std::optional<CaseTags> shape;
    std::string signature;
    bool exact = false;  // It has `shape(...)`, and gives the whole signature.
    bool flaky = false;
    bool partial = false;
  };

  static Issue parse(const std::string& line);
  static bool describes(const Issue& issue, const Group& group);

  std::vector<Issue> issues_;
};

}  // namespace cfgsmith
