#include <fmt/format.h>

#include "emit/amber.hpp"
#include "harness/filing/evidence.hpp"
#include "harness/report/account.hpp"
#include "harness/report/conclusion.hpp"
#include "harness/report/readme.hpp"
#include "support/text.hpp"

namespace cfgsmith {
namespace {

// Three listings of this size still fit into a report on GitHub.
constexpr std::size_t kLongestListing = 12'000;

// As one line of Markdown that means only its letters.
std::string asMarkdownText(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    if (std::string_view(R"(\`*_[]<>&~|$)").contains(letter)) escaped += '\\';
    escaped += letter == '\n' ? ' ' : letter;
  }
  return escaped;
}

// No run of backticks in the text is as long as the fence.
std::string fenced(std::string_view text, std::string_view language = "") {
  std::string fence = "```";
  while (text.contains(fence)) fence += '`';
  return fmt::format("{0}{1}\n{2}{3}{0}\n", fence, language, printable(text),
                     text.ends_with('\n') ? "" : "\n");
}

std::string asMarkdown(const Passage& passage) {
  std::string text = fmt::format("\n### {}\n\n", passage.title);
  if (passage.form != Passage::Form::Items) {
    return text + fenced(fmt::format("{}", fmt::join(passage.lines, "\n")),
                         passage.form == Passage::Form::Commands ? "sh" : "");
  }
  for (const std::string& line : passage.lines) text += "- " + asMarkdownText(line) + "\n";
  return text;
}

std::string listingOfFile(std::string_view name, std::string_view contents) {
  const bool isCut = contents.size() > kLongestListing;
  if (isCut) contents = contents.substr(0, contents.substr(0, kLongestListing).rfind('\n') + 1);
  return fmt::format("\n### {}\n\n{}{}", name, fenced(contents),
                     isCut ? "\nThat is only its start, so attach the file.\n" : "");
}

std::string listingOfAssembly(std::string_view stem, const std::string& assembly,
                              SpirvVersion version) {
  return listingOfFile(fmt::format("{}.spvasm", stem), assembly) +
         fmt::format("\nAssemble it with `spirv-as --target-env spv1.{1} {0}.spvasm -o {0}.spv`.\n",
                     stem, version.minor);
}

// The files that the commands read.
std::string listingsOfFinding(const Finding& finding) {
  const Test& test = finding.job.test;
  const auto& files = finding.evidence.files;
  const auto isRead = [&](std::string_view name) {
    return std::ranges::any_of(finding.evidence.commands,
                               [&](const std::string& command) { return command.contains(name); });
  };
  const bool runsScript = finding.hasAmberScript() && isRead("test.amber");
  std::string text;
  if (runsScript) text += listingOfFile("test.amber", toAmber(test, "", kBeyondFindingScripts));
  if (!runsScript || isRead("test.spv"))
    text += listingOfAssembly("test", disassemble(test.module), versionOf(test.module));
  if (files.contains("before.spvasm"))
    text += listingOfAssembly("before", files.at("before.spvasm"), versionOf(test.module));
  if (files.contains(kOutputScript)) text += listingOfFile(kOutputScript, files.at(kOutputScript));
  return text;
}

}  // namespace

std::string bugReportOf(const Finding& finding) {
  const Account account = Account::of(finding);
  const std::string product = finding.targetId().product;
  const std::string what = finding.fault.vague && finding.isGenerated
                               ? finding.trigger.needed.text()
                               : headline(finding.fault);
  const std::string title =
      fmt::format("{} in {}: {:.100}", nameOf(finding.fault.kind),
                  product.substr(isCommand(product) ? 0 : product.find('@') + 1), what);
  std::string text = fmt::format("## {}\n\n{}. {}\n", asMarkdownText(title),
                                 asMarkdownText(account.headline), account.meaning);
  for (const Passage& passage : account.passages) text += asMarkdown(passage);
  return text + listingsOfFinding(finding);
}

}  // namespace cfgsmith
