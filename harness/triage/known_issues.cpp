#include "harness/triage/known_issues.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <re2/re2.h>

#include <iomanip>
#include <sstream>

#include "harness/targets/routes.hpp"
#include "harness/targets/signature.hpp"
#include "harness/targets/target.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace cfgsmith {
namespace {

constexpr std::string_view kFlaky = "flaky";
// The bug also needs something that has no tag.
constexpr std::string_view kAndMore = "...";

std::string onOneLine(std::string_view text) {
  return std::string(
      absl::StripAsciiWhitespace(absl::StrReplaceAll(printable(text), {{"\n", " "}})));
}

bool namesTarget(const std::string& word, const TargetId& target) {
  const std::string name = onOneLine(target.name);
  return word == "*" || word == familyOf(name) || word == onOneLine(target.product) ||
         word == name || (!isShellCommand(name) && name.starts_with(word + "#"));
}

// Text without `shape(...)` is a shape if it has a tag in a list of words, or can be nothing else.
bool isMeantAsShape(const std::vector<std::string>& items, FaultKind kind) {
  const auto isTag = [](const std::string& item) {
    return std::ranges::count(CaseTags::allNames(), item) > 0;
  };
  const auto isWord = [](const std::string& item) { return item.find(' ') == std::string::npos; };
  const bool isList = !items.empty() && std::ranges::all_of(items, isWord);
  return (isList && (kind == FaultKind::Hang || std::ranges::any_of(items, isTag))) ||
         (kind == FaultKind::WrongResult && !items.empty());
}

// A shape need not list a feature that another implies.
CaseTags spelledOut(const CaseTags& tags) {
  return tags | CaseTags({}, tags.features().withImplied());
}

}  // namespace

KnownIssues::KnownIssues(const std::filesystem::path& file)
    : KnownIssues(readText(file), file.string()) {}

KnownIssues::KnownIssues(const std::string& text, const std::string& source) {
  if (text.find('\0') != std::string::npos)
    throw InputError("{}: it has NUL bytes, as UTF-16 does; save it as UTF-8", source);
  std::istringstream lines(plainText(text));
  std::size_t number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    absl::StripAsciiWhitespace(&line);
    if (line.empty() || line.starts_with('#')) continue;
    try {
      issues_.push_back(parse(line));
    } catch (const InputError& error) {
      throw InputError("{}:{}: {:.300}", source, number, error.what());
    }
  }
}

KnownIssues::Issue KnownIssues::parse(const std::string& line) {
  std::istringstream words(line);
  Issue issue;
  std::string kind;
  words >> std::quoted(issue.target) >> kind;
  std::getline(words >> std::ws, issue.signature);
  if (kind.empty()) throw InputError("expected a target, then a kind of finding");
  issue.kind = faultKindNamed(kind);
  if (issue.target != "*") {
    const std::string family = familyOf(issue.target);
    requireKnownFamily(family.substr(0, family.find('@')));
    if (issue.target.starts_with(family + ":")) issue.target = normalisedTarget(issue.target);
  }
  const std::string text = issue.signature;
  static const RE2 kShape(R"(shape\(([^)]*)\)\s*(.*))", RE2::Latin1);
  if (std::string tags; RE2::FullMatch(text, kShape, &tags, &issue.signature)) {
    issue.exact = true;
    std::vector<std::string> items = commaSeparated({tags});
    issue.flaky = std::erase(items, kFlaky) > 0;
    issue.partial = std::erase(items, kAndMore) > 0;
    if (!issue.flaky || issue.partial || !items.empty()) issue.shape = CaseTags::named(items);
  } else if (const auto items = commaSeparated({text}); isMeantAsShape(items, issue.kind)) {
    issue.shape = CaseTags::named(items);
    issue.signature.clear();
  }
  return issue;
}

std::string KnownIssues::lineFor(const Finding& finding) {
  std::ostringstream line;
  const std::string product = onOneLine(finding.targetId().product);
  if (isShellCommand(product)) {
    line << std::quoted(product);
  } else {
    line << product;
  }
  line << ' ' << nameOf(finding.fault.kind) << ' ';
  const Trigger& trigger = finding.trigger;
  // Until a trigger is measured, the case's tags are mostly chance.
  const bool hasTags = trigger.isMeasured() || (finding.fault.vague && !finding.flaky);
  std::vector<std::string> items = hasTags ? trigger.needed.names() : std::vector<std::string>();
  if (finding.flaky) items.emplace(items.begin(), kFlaky);
  // Of a user's own test, only the graphs have tags.
  if (trigger.extent == Trigger::Extent::Partial || (hasTags && !finding.isGenerated))
    items.emplace_back(kAndMore);
  if (hasTags || finding.flaky) line << "shape(" << absl::StrJoin(items, ", ") << ") ";
  line << onOneLine(finding.fault.signature);
  return onOneLine(line.str());
}

bool KnownIssues::describes(const Issue& issue, const Group& group) {
  if (issue.kind != group.fault.kind || !namesTarget(issue.target, group.target)) return false;
  const auto fits = [&](const std::string& signature) {
    return issue.exact ? issue.signature.empty() || issue.signature == onOneLine(signature)
                       : onOneLine(signature).contains(issue.signature);
  };
  if (issue.exact && issue.flaky != group.flaky) return false;
  // This is the line of a first route's wrong result, and a later route's is another bug.
  if (issue.exact && issue.signature.empty() && !languageIn(group.fault).empty()) return false;
  if (!fits(group.fault.signature) && !fits(signatureByOffsets(group.fault))) return false;
  if (!issue.shape || (issue.flaky && !group.trigger.isMeasured())) return true;
  const CaseTags shape = spelledOut(*issue.shape);
  const CaseTags needed = spelledOut(group.trigger.needed);
  if (issue.exact && group.trigger.isComplete()) return shape == needed && !issue.partial;
  // As in grouping, a telling signature makes up for tags that do not tell.
  const bool needsNoMore =
      needed.within(shape) || (!shape.empty() && !issue.signature.empty() && !group.fault.vague);
  return needsNoMore && shape.within(spelledOut(group.trigger.present));
}

bool KnownIssues::silences(const Group& group) const {
  return std::ranges::any_of(issues_, [&](const Issue& issue) { return describes(issue, group); });
}

void KnownIssues::apply(CampaignState& state) const {
  for (Group& group : state.groups) group.silenced = silences(group);
}

}  // namespace cfgsmith
