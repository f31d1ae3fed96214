#include "harness/report/report.hpp"

#include <fmt/format.h>

#include <pugixml.hpp>
#include <sstream>

#include "corpus/serialization.hpp"
#include "harness/oracle/expectation.hpp"
#include "support/files.hpp"

namespace cfgsmith {

std::vector<const Group*> inReadingOrder(const CampaignState& ledger) {
  std::vector<const Group*> groups;
  for (const Group& group : ledger.groups) groups.push_back(&group);
  std::ranges::stable_sort(groups, {}, [](const Group* group) {
    return std::tuple(group->target, group->silenced, group->standing, ~group->count);
  });
  return groups;
}

std::string headline(const Group& group) {
  const bool signatureTells = group.fault.kind == FaultKind::Crash ||
                              (!group.fault.vague && group.fault.kind != FaultKind::AcceptsInvalid);
  const std::string& text = signatureTells ? group.fault.signature : group.fault.message;
  return text.substr(0, text.find('\n'));
}

std::string textSummary(const Store& store) {
  const CampaignState& ledger = store.ledger;
  std::string text =
      fmt::format("{} graphs, {} runs and {} shapes in {:.0f} s.\n", ledger.totals.graphs,
                  ledger.totals.runs, ledger.totals.shapes, ledger.totals.seconds);
  const auto to = std::back_inserter(text);
  const std::vector<const Group*> groups = inReadingOrder(ledger);
  for (const auto& [target, version] : ledger.versions) {
    fmt::format_to(to, "\n{} ({})\n", target, version);
    // The page and the JSON tell the known differences apart.
    std::map<std::string_view, std::uint64_t> counts;
    for (const auto& [key, count] : ledger.tallies) {
      if (key.first == target && count > 0)
        counts[key.second.starts_with(kKnownDifference) ? "known differences"
                                                        : std::string_view(key.second)] += count;
    }
    for (const auto& [label, count] : counts) fmt::format_to(to, "  {:>8} {}\n", count, label);
    for (const Group* group : groups) {
      if (group->target != target) continue;
      fmt::format_to(to, "  {:>8} {}, {} blocks, {}{}: {:.200}\n{:11}{}\n", group->count,
                     nameOf(group->fault.kind), group->blocks, group->status(),
                     group->flaky ? ", flaky" : "", headline(*group), "",
                     store.folderOf(*group).string());
    }
  }
  fmt::format_to(to, "\n{} groups of findings, {} new. Report: {}", ledger.groups.size(),
                 ledger.newGroups(), (store.folder() / "report.html").string());
  return text;
}

std::string jsonSummary(const Store& store, bool withTimes) {
  const CampaignState& ledger = store.ledger;
  const auto none = nlohmann::json::array();
  nlohmann::json summary{{"graphs", ledger.totals.graphs},
                         {"runs", ledger.totals.runs},
                         {"findings", none},
                         {"fixed", none},
                         {"counted", none}};
  if (withTimes) summary["seconds"] = ledger.totals.seconds;
  for (const Group* group : inReadingOrder(ledger)) {
    nlohmann::json entry{{"target", group->target},
                         {"kind", group->fault.kind},
                         {"count", group->count},
                         {"blocks", group->blocks},
                         {"dir", store.folderOf(*group).string()},
                         {"status", group->status()},
                         {"flaky", group->flaky},
                         {"signature", group->fault.signature},
                         {"shape", group->marks}};
    if (withTimes) entry["foundAfter"] = group->foundAfter;
    summary[group->standing == Standing::Fixed ? "fixed" : "findings"].push_back(entry);
  }
  for (const auto& [key, count] : ledger.tallies)
    summary["counted"].push_back({{"target", key.first}, {"what", key.second}, {"count", count}});
  return dumped(summary);
}

std::string junitReport(const Store& store) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("testsuites");
  const std::vector<const Group*> groups = inReadingOrder(store.ledger);
  for (const auto& [target, version] : store.ledger.versions) {
    pugi::xml_node suite = root.append_child("testsuite");
    suite.append_attribute("name") = target.c_str();
    const auto addCase = [&, family = familyOf(target)](const std::string& name) {
      pugi::xml_node test = suite.append_child("testcase");
      test.append_attribute("classname") = family.c_str();
      test.append_attribute("name") = name.c_str();
      return test;
    };
    addCase("campaign").append_child("system-out").text() = version.c_str();
    for (const Group* group : groups) {
      if (group->target != target) continue;
      pugi::xml_node test = addCase(group->folder);
      if (group->standing == Standing::Fixed) continue;
      pugi::xml_node result = test.append_child(group->isNew() ? "failure" : "skipped");
      result.append_attribute("message") =
          fmt::format("{} ({}): {}", nameOf(group->fault.kind), group->status(), headline(*group))
              .c_str();
      result.text() =
          fmt::format("{}\n{}\n", group->fault.message, commandToReplay(store.folderOf(*group)))
              .c_str();
    }
    suite.append_attribute("tests") = suite.select_nodes("testcase").size();
    suite.append_attribute("failures") = suite.select_nodes("testcase/failure").size();
    suite.append_attribute("skipped") = suite.select_nodes("testcase/skipped").size();
  }
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

void writeReports(const Store& store) {
  writeFile(store.folder() / "junit.xml", junitReport(store));
  writeFile(store.folder() / "report.html", htmlReport(store));
}

}  // namespace cfgsmith
