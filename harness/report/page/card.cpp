#include "harness/report/page/card.hpp"

#include <fmt/format.h>

#include "harness/report/account.hpp"
#include "harness/report/page/table.hpp"
#include "harness/report/readme.hpp"
#include "harness/triage/known_issues.hpp"
#include "support/error.hpp"

namespace cfgsmith::page {
namespace {

constexpr std::size_t kLongestMessage = 4 << 10;
constexpr std::size_t kLongestAssembly = 16 << 10;
// GitHub takes no more than 65,536 characters.
constexpr std::size_t kLongestBugReport = 60 << 10;

// The steps around the first at which it leaves the other.
Fields pathOf(const char* title, const std::vector<std::string>& path,
              const std::vector<std::string>& other) {
  constexpr std::ptrdiff_t kMostSteps = 200;
  const auto departure = std::ranges::mismatch(path, other).in1;
  const auto first = std::ranges::prev(departure, kMostSteps, path.begin());
  const auto rest = std::ranges::next(departure, 1, path.end());
  const auto last = std::ranges::next(rest, kMostSteps, path.end());
  Fields fields{
      {"title", title},
      {"shared",
       fmt::format("{}{}", first == path.begin() ? "" : "... ", fmt::join(first, departure, " "))},
      {"rest", fmt::format("{}{}", fmt::join(rest, last, " "), last == path.end() ? "" : " ...")}};
  if (path != other) fields["departure"] = departure == path.end() ? "(stops)" : *departure;
  return fields;
}

Items sightingsOf(const Finding& finding, TargetLabels& labels) {
  Items sightings;
  for (const Sighting& sighting : finding.sightings) {
    Fields mark = markOf(sighting);
    mark["label"] = labels.of(sighting.target, sighting.version);
    sightings.emplace_back(mark);
  }
  return sightings;
}

void addDetails(const Finding& finding, TargetLabels& labels, Fields& card) {
  card.insert(
      {{"version", unlessEmpty(finding.targetVersion)},
       {"blame", unlessEmpty(blameOf(finding))},
       {"hasLinks", !finding.links.empty()},
       {"links", anchorsTo(finding.links)},
       {"commands", unlessEmpty(fmt::format("{}", fmt::join(finding.evidence.commands, "\n")))},
       {"notes", itemsOf(finding.evidence.notes)},
       {"passes", unlessEmpty(fmt::format("{}", fmt::join(finding.job.passes, " ")))},
       {"hasSightings", !finding.sightings.empty()},
       {"sightings", sightingsOf(finding, labels)},
       {"line", KnownIssues::lineFor(finding)}});
  if (const auto& paths = finding.divergence) {
    card["arePathsEarlier"] = finding.job.test.isFreeForm;
    card["paths"] = Items{pathOf("Expected path", paths->expectedPath, paths->actualPath),
                          pathOf("Actual path", paths->actualPath, paths->expectedPath)};
  }
  card["assembly"] = excerpt(disassemble(finding.job.test.module), kLongestAssembly);
  const std::string report = bugReportOf(finding);
  card["report"] = excerpt(report, kLongestBugReport);
  card["isReportCut"] = report.size() > kLongestBugReport;
}

}  // namespace

Items filesIn(const Store& store, const std::filesystem::path& folder) {
  std::set<std::filesystem::path> files;
  std::error_code lost;
  for (const auto& entry : std::filesystem::directory_iterator(folder, lost)) {
    if (entry.is_regular_file(lost)) files.insert(entry.path());
  }
  Items links;
  for (const std::filesystem::path& file : files) {
    links.emplace_back(Fields{{"name", file.filename().string()},
                              {"url", urlOf(file.lexically_relative(store.folder()))}});
  }
  return links;
}

Fields cardOf(const Store& store, const FiledFinding& filed, TargetLabels& labels) {
  const Group& group = *filed.group;
  Fields card = summaryOf(group);
  card.insert({{"label", labels.of(group.target.name)},
               {"blocks", figure(group.blocks)},
               {"message", excerpt(group.fault.message, kLongestMessage)},
               {"files", filesIn(store, store.folderOf(group))},
               {"replay", commandToReplay(store.folderOf(group), group.target.name)},
               {"trouble", unlessEmpty(filed.whyLost)}});
  if (!filed.finding) return card;
  card.insert(
      {{"instructions", figure(filed.instructions)}, {"isUnfinished", !filed.isFinished()}});
  try {
    addDetails(*filed.finding, labels, card);
  } catch (const InputError& error) {
    card["trouble"] = error.what();
  }
  return card;
}

}  // namespace cfgsmith::page
