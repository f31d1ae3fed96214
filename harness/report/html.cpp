// Fills page.mustache, which escapes everything but the pictures that cfgsmith draws.
#include <fmt/format.h>

#include <kainjow/mustache.hpp>

#include "emit/picture.hpp"
#include "harness/report/readme.hpp"
#include "harness/report/report.hpp"
#include "harness/triage/known_issues.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace cfgsmith {
namespace {

using Fields = kainjow::mustache::object;
using Items = kainjow::mustache::list;

constexpr const char* kPage =
#include "page.mustache.inc"
    ;

using Points = std::vector<std::pair<double, double>>;

Fields chartOf(const char* title, const Points& points) {
  const double right = std::max(points.back().first, 1e-3);
  const double top =
      std::max(std::ranges::max(points, {}, &Points::value_type::second).second, 1.0);
  std::string line;
  for (const auto& [x, y] : points)
    line += fmt::format("{:.1f},{:.1f} ", 55 + 415 * x / right, 130 - 120 * y / top);
  return {{"title", title},
          {"points", line},
          {"top", fmt::format("{:.0f}", top)},
          {"right", fmt::format("{:.0f}", right)}};
}

Items chartsOf(const CampaignState& state) {
  Points rates;
  Points traitSets;
  Sample before;
  for (const Sample& sample : state.timeline) {
    traitSets.emplace_back(sample.seconds, sample.traitSets);
    if (sample.seconds - before.seconds < std::max(state.totals.seconds / 60, 0.1)) continue;
    rates.emplace_back(sample.seconds, static_cast<double>(sample.runs - before.runs) /
                                           (sample.seconds - before.seconds));
    before = sample;
  }
  Items charts;
  if (!rates.empty()) charts.emplace_back(chartOf("Runs per second", rates));
  if (!traitSets.empty()) charts.emplace_back(chartOf("Sets of traits tried", traitSets));
  return charts;
}

Fields pathOf(const char* title, const std::vector<std::string>& path,
              const std::vector<std::string>& other) {
  const auto departure = std::ranges::mismatch(path, other).in1;
  Fields fields{{"title", title},
                {"shared", fmt::format("{}", fmt::join(path.begin(), departure, " "))}};
  if (path != other) fields["departure"] = departure == path.end() ? "(stops)" : *departure;
  if (departure != path.end())
    fields["rest"] = fmt::format("{}", fmt::join(departure + 1, path.end(), " "));
  return fields;
}

std::string pictureOf(const Finding& finding) {
  const Recipe& recipe = finding.source.recipe;
  const auto subject = static_cast<std::uint32_t>(&finding.graph() - recipe.functions.data());
  const auto within = [&](const auto& blocks) {
    std::vector<BlockId> path;
    for (const auto& [function, block] : blocks) {
      if (function == subject && block < finding.graph().size()) path.push_back(block);
    }
    return path;
  };
  Annotations marks{explain(finding.graph(), RuleSet::specification(recipe.version).rules())};
  if (finding.divergence) {
    marks.expectedPath = within(finding.divergence->expectedBlocks);
    marks.actualPath = within(finding.divergence->actualBlocks);
  }
  const std::string svg = toSvg(finding.graph(), marks);
  return svg.substr(std::min(svg.find("<svg"), svg.size()));
}

Fields rowOf(const Group& group) {
  const std::string shape = group.trigger.needed.empty() ? "plain" : group.trigger.needed.text();
  return {{"status", std::string(group.status())},
          {"style", group.isNew()                       ? "new"
                    : group.standing == Standing::Fixed ? "fixed"
                                                        : ""},
          {"target", group.target.name},
          {"family", familyOf(group.target.name)},
          {"kind", std::string(nameOf(group.fault.kind))},
          {"folder", group.folder},
          {"count", std::to_string(group.count)},
          {"blocks", std::to_string(group.blocks)},
          {"shape", shape},
          {"what", fmt::format("{:.140}", group.fault.vague ? shape : headline(group.fault))}};
}

Fields rowOf(const Untriaged& some) {
  return {{"status", "untriaged"},
          {"style", "open"},
          {"target", some.target},
          {"family", familyOf(some.target)},
          {"kind", std::string(nameOf(some.kind))},
          {"count", std::to_string(some.count)},
          {"what", fmt::format("{:.140}", some.headline)}};
}

Fields cardOf(const Store& store, const Group& group) {
  // A drawing of more takes long, and shows nothing.
  constexpr BlockId kLargestDrawn = 100;
  Fields card = rowOf(group);
  card.insert({{"flaky", group.flaky},
               {"reduced", group.reduced},
               {"message", group.fault.message},
               {"replay", commandToReplay(store.folderOf(group), group.target.name)}});
  // A missing folder or a missing Graphviz costs this card its details, not the page.
  try {
    Finding finding = Finding::load(store.folderOf(group));
    finding.trigger = group.trigger;
    card["line"] = KnownIssues::lineFor(finding);
    if (!finding.job.passes.empty())
      card["passes"] = fmt::format("{}", fmt::join(finding.job.passes, " "));
    if (const auto& paths = finding.divergence) {
      card["paths"] = Items{pathOf("Expected path", paths->expectedPath, paths->actualPath),
                            pathOf("Actual path", paths->actualPath, paths->expectedPath)};
    }
    if (store.state.phase == CampaignState::Phase::Running || group.blocks > kLargestDrawn)
      return card;
    card["picture"] = pictureOf(finding);
    if (finding.divergence)
      card["caption"] = "Green: the expected path. Red: where the actual one left it.";
  } catch (const InputError& error) {
    card["caption"] = error.what();
  }
  return card;
}

Fields sectionOf(const Store& store, const Conclusion& conclusion, const std::string& target,
                 const TargetRecord& record) {
  std::vector<std::string> counts{record.version};
  if (!record.asked) counts.emplace_back("not in this run");
  Items cases;
  const auto addCase = [&](const std::string& label, const std::filesystem::path& folder) {
    cases.emplace_back(Fields{{"label", label}, {"replay", commandToReplay(folder, target)}});
  };
  for (const auto& [key, count] : store.state.tallies) {
    if (key.target != target || count == 0) continue;
    counts.push_back(fmt::format("{} {}", count, key.label));
    if (isFindingFolder(store.folderOf(key))) addCase(key.label, store.folderOf(key));
  }
  for (const Untriaged& some : conclusion.untriaged) {
    if (some.target == target)
      addCase("untriaged: " + some.headline, store.untriagedFolder() / some.folder());
  }
  Items cards;
  for (const Group* group : conclusion.groups) {
    if (group->target.name == target) cards.emplace_back(cardOf(store, *group));
  }
  return {{"name", target},
          {"counts", fmt::format("{}", fmt::join(counts, "; "))},
          {"cases", cases},
          {"groups", cards}};
}

}  // namespace

std::string htmlReport(const Store& store) {
  const CampaignState& state = store.state;
  const Conclusion conclusion = Conclusion::of(state);
  Items problems;
  Items rows;
  Items targets;
  for (const Problem& problem : conclusion.problems)
    problems.emplace_back(Fields{{"subject", problem.subject}, {"text", problem.text}});
  for (const Group* group : conclusion.groups) rows.emplace_back(rowOf(*group));
  for (const Untriaged& some : conclusion.untriaged) rows.emplace_back(rowOf(some));
  for (const auto& [target, record] : state.targets)
    targets.emplace_back(sectionOf(store, conclusion, target, record));
  const Fields page{{"sentence", conclusion.sentence},
                    {"totals", fmt::format("{} graphs, {} runs and {} sets of traits in {:.0f} s.",
                                           state.totals.graphs, state.totals.runs,
                                           state.totals.traitSets, state.totals.seconds)},
                    {"problems", problems},
                    {"hasRows", !rows.empty()},
                    {"rows", rows},
                    {"charts", chartsOf(state)},
                    {"targets", targets}};
  // The byte-order mark declares the encoding.
  return std::string(kByteOrderMark) + printable(kainjow::mustache::mustache(kPage).render(page));
}

}  // namespace cfgsmith
