#include "harness/report/readme.hpp"

#include <fmt/format.h>

#include "harness/report/account.hpp"
#include "harness/triage/known_issues.hpp"
#include "support/text.hpp"

namespace cfgsmith {
namespace {

constexpr std::size_t kReadmeColumns = 100;

// As an item of a list, broken at spaces.
std::string wrappedItem(std::string_view text) {
  constexpr std::size_t kRoom = kReadmeColumns - 4;
  std::string lines = "  - ";
  while (text.size() > kRoom) {
    const std::size_t before = text.rfind(' ', kRoom);
    const std::size_t cut = before != std::string_view::npos ? before : text.find(' ');
    if (cut == std::string_view::npos) break;
    lines.append(text.substr(0, cut)).append("\n    ");
    text.remove_prefix(cut + 1);
  }
  return lines.append(text);
}

// It starts with a blank line.
std::string asPlainText(const Passage& passage) {
  if (passage.lines.empty()) return {};
  std::string text = fmt::format("\n{}:\n", passage.title);
  for (const std::string& line : passage.lines)
    text += (passage.form == Passage::Form::Items ? wrappedItem(line) : "  " + line) + "\n";
  return text;
}

std::string quotedFolder(const std::filesystem::path& folder, std::string_view ending = "") {
  const std::filesystem::path normal = folder.lexically_normal();
  return shellQuoted(
      (normal.has_filename() ? normal : normal.parent_path()).string().append(ending));
}

Passage howToReplay(const Finding& finding, const std::filesystem::path& folder) {
  return {"To replay", Passage::Form::Commands, {commandToReplay(folder, finding.target)}};
}

Passage howToFinish(const Finding& finding, const std::filesystem::path& folder) {
  Passage passage{"It is unfinished. This reduces its instructions and gathers its evidence",
                  Passage::Form::Commands};
  if (!finding.finished) {
    passage.lines = {fmt::format("cfgsmith reduce {} --target {} --out {}", quotedFolder(folder),
                                 shellQuoted(finding.target), quotedFolder(folder, "-reduced"))};
  }
  return passage;
}

}  // namespace

std::string commandToReplay(const std::filesystem::path& folder, const std::string& target) {
  return "cfgsmith replay " + quotedFolder(folder) +
         (isShellCommand(target) ? " --target " + shellQuoted(target) : "");
}

std::string readmeOf(const Finding& finding, const std::filesystem::path& folder) {
  Account account = Account::of(finding);
  account.passages.insert(account.passages.end(), {{"These findings seem to be the same bug",
                                                    Passage::Form::Items, finding.links},
                                                   filesOfFinding(finding),
                                                   howToFinish(finding, folder),
                                                   howToReplay(finding, folder),
                                                   {"To silence, add to a known-issues file",
                                                    Passage::Form::Verbatim,
                                                    {KnownIssues::lineFor(finding)}}});
  std::string text = fmt::format("{}\n{}\n", account.headline, account.meaning);
  for (const Passage& passage : account.passages) text += asPlainText(passage);
  return text;
}

std::string readmeOfCase(const Finding& kept, const std::string& why,
                         const std::filesystem::path& folder) {
  std::string text =
      fmt::format("This case is not a finding.\n{}\n\nTarget: {}\n", why, kept.target);
  for (const Passage& passage : Account::of(kept).passages) text += asPlainText(passage);
  return text + asPlainText(howToReplay(kept, folder));
}

}  // namespace cfgsmith
