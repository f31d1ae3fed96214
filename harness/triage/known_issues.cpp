#include "harness/triage/known_issues.hpp"

#include <absl/strings/ascii.h>

#include <sstream>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace cfgsmith {

KnownIssues::KnownIssues(const std::filesystem::path& file) {
  std::istringstream lines{std::string(withoutByteOrderMark(readFile(file)))};
  std::size_t number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    std::istringstream words(line);
    std::string family;
    std::string kind;
    std::string text;
    if (!(words >> family) || family.starts_with('#')) continue;
    words >> kind;
    std::getline(words, text);
    try {
      if (kind.empty()) throw InputError("expected a target, then a kind of finding");
      issues_.push_back(
          {familyOf(family), faultKindNamed(kind), std::string(absl::StripAsciiWhitespace(text))});
    } catch (const InputError& error) {
      throw InputError("{}:{}: {}", file.string(), number, error.what());
    }
  }
}

bool KnownIssues::silences(const Group& group) const {
  return std::ranges::any_of(issues_, [&](const Issue& issue) {
    if (issue.kind != group.fault.kind ||
        (issue.family != "*" && issue.family != familyOf(group.target)))
      return false;
    const auto marks = CaseTags::named(commaSeparated({issue.text}));
    return marks ? marks->explain(group.marks)
                 : group.fault.signature.find(issue.text) != std::string::npos;
  });
}

void KnownIssues::apply(CampaignState& ledger) const {
  for (Group& group : ledger.groups) group.silenced = silences(group);
}

}  // namespace cfgsmith
