#include <fmt/core.h>

#include <pugixml.hpp>
#include <sstream>

#include "harness/report/readme.hpp"
#include "harness/report/report.hpp"
#include "support/text.hpp"

namespace cfgsmith {
namespace {

// One suite for each target, or other subject of a problem. All text goes through printable(), as
// XML has no way to write a control character.
class Junit {
 public:
  Junit() { root_.append_attribute("name") = "cfgsmith"; }

  // `result` is an element's name, or null for a pass.
  void add(const std::string& suiteName, const std::string& name, const char* result,
           const std::string& message, const std::string& details = {}) {
    pugi::xml_node& suite = suites_[suiteName];
    if (!suite) set(suite = root_.append_child("testsuite"), "name", suiteName);
    pugi::xml_node test = suite.append_child("testcase");
    set(test, "classname", familyOf(suiteName));
    set(test, "name", name);
    pugi::xml_node child = test.append_child(result != nullptr ? result : "system-out");
    if (result != nullptr) set(child, "message", message);
    child.text() = printable(result != nullptr ? details : message).c_str();
  }

  std::string finish() {
    for (const auto& [name, suite] : suites_) count(suite);
    count(root_);
    std::ostringstream text;
    document_.save(text, "  ");
    return text.str();
  }

 private:
  static void set(pugi::xml_node node, const char* attribute, const std::string& text) {
    node.append_attribute(attribute) = printable(text).c_str();
  }

  static void count(pugi::xml_node node) {
    for (const auto& [attribute, path] : {std::pair{"tests", ".//testcase"},
                                          {"failures", ".//failure"},
                                          {"errors", ".//error"},
                                          {"skipped", ".//skipped"}})
      node.append_attribute(attribute) = node.select_nodes(path).size();
  }

  pugi::xml_document document_;
  pugi::xml_node root_ = document_.append_child("testsuites");
  std::map<std::string, pugi::xml_node> suites_;
};

}  // namespace

std::string junitReport(const Store& store) {
  const Conclusion conclusion = Conclusion::of(store.state);
  Junit junit;
  std::map<std::string, int> problems;
  for (const Problem& problem : conclusion.problems) {
    const int earlier = problems[problem.subject]++;
    junit.add(problem.subject, earlier == 0 ? "campaign" : fmt::format("campaign-{}", earlier + 1),
              "error", firstLine(problem.text), problem.text);
  }
  for (const auto& [target, record] : store.state.targets) {
    if (problems.contains(target)) continue;
    junit.add(target, "campaign", record.asked ? nullptr : "skipped",
              record.asked ? record.version : "not in this run");
  }
  for (const Group* group : conclusion.groups) {
    const char* const result = group->isNew()                       ? "failure"
                               : group->standing == Standing::Fixed ? nullptr
                                                                    : "skipped";
    junit.add(group->target.name, group->folder, result,
              fmt::format("{} ({}): {}", nameOf(group->fault.kind), group->status(),
                          headline(group->fault)),
              fmt::format("{}\n{}\n", group->fault.message,
                          commandToReplay(store.folderOf(*group), group->target.name)));
  }
  for (const Untriaged& some : conclusion.untriaged) {
    junit.add(some.target, "untriaged-" + some.folder(), some.isTonights ? "error" : "skipped",
              fmt::format("{} untriaged: {}: {}", some.count, nameOf(some.kind), some.headline),
              commandToReplay(store.untriagedFolder() / some.folder(), some.target));
  }
  for (const auto& [key, count] : store.state.tallies) {
    if (key.what == Counted::Inconclusive && count > 0)
      junit.add(key.target, store.folderOf(key).filename(), "skipped",
                fmt::format("{} {}", count, key.label));
  }
  return junit.finish();
}

}  // namespace cfgsmith
