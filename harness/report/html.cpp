// The page is built as a tree, so that text from drivers and tools can only ever be text.
#include <fmt/format.h>

#include <pugixml.hpp>
#include <sstream>

#include "harness/report/report.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cfgsmith {
namespace {

using Node = pugi::xml_node;

constexpr const char* kStyle = R"(
  body { font: 15px/1.45 system-ui, sans-serif; color: #222; max-width: 1080px; margin: 2em auto; padding: 0 1em; }
  h2 { margin: 1.8em 0 0; font-size: 1.25em; overflow-wrap: anywhere; } h3 { margin: 0 0 .5em; font-size: 1.05em; }
  table { border-collapse: collapse; width: 100%; } td, th { padding: .25em .6em; text-align: left; border-bottom: 1px solid #e4e4e4; }
  td:last-child { overflow-wrap: anywhere; } td:not(:last-child) { white-space: nowrap; }
  pre { background: #f5f5f5; padding: .5em .7em; margin: .3em 0 .7em; white-space: pre-wrap; overflow-wrap: anywhere; max-height: 16em; overflow: auto; }
  .quiet { color: #666; margin: .2em 0; } .charts { display: flex; gap: 2em; flex-wrap: wrap; margin: 1.5em 0; }
  .group { display: flex; gap: 1.5em; border: 1px solid #ddd; border-radius: 8px; padding: 1em; margin: 1em 0; }
  .picture { flex: 0 0 34%; text-align: center; } .picture svg { max-width: 100%; height: auto; max-height: 720px; } .facts { flex: 1; min-width: 0; }
  .status { border-radius: 4px; padding: .05em .5em; background: #e8e8e8; font-weight: normal; } .new { background: #c62828; color: white; }
  .fixed { background: #1a9641; color: white; } mark { background: #ffd9d9; font-weight: bold; }
)";

Node add(Node parent, const char* tag, const std::string& text = {},
         const char* cssClass = nullptr) {
  Node node = parent.append_child(tag);
  if (cssClass != nullptr) node.append_attribute("class") = cssClass;
  if (!text.empty()) node.append_child(pugi::node_pcdata).set_value(printable(text).c_str());
  return node;
}

Node with(Node node, std::initializer_list<std::pair<const char*, std::string>> attributes) {
  for (const auto& [name, value] : attributes) node.append_attribute(name) = value.c_str();
  return node;
}

void addStatus(Node parent, const Group& group) {
  add(parent, "span", std::string(group.status()),
      group.isNew()                       ? "status new"
      : group.standing == Standing::Fixed ? "status fixed"
                                          : "status");
}

void addChart(Node parent, const std::string& title,
              const std::vector<std::pair<double, double>>& points) {
  if (points.empty()) return;
  const double right = std::max(points.back().first, 1e-3);
  const double top =
      std::max(std::ranges::max(points, {}, &std::pair<double, double>::second).second, 1.0);
  Node figure = add(parent, "div");
  add(figure, "h3", title);
  Node svg = with(add(figure, "svg"), {{"width", "480"},
                                       {"height", "150"},
                                       {"font-size", "11"},
                                       {"role", "img"},
                                       {"aria-label", title}});
  std::string line;
  for (const auto& [x, y] : points)
    line += fmt::format("{:.1f},{:.1f} ", 55 + 415 * x / right, 130 - 120 * y / top);
  with(add(svg, "polyline"),
       {{"points", "55,10 55,130 470,130"}, {"fill", "none"}, {"stroke", "#999"}});
  with(add(svg, "polyline"),
       {{"points", line}, {"fill", "none"}, {"stroke", "#1f77b4"}, {"stroke-width", "2"}});
  with(add(svg, "text", fmt::format("{:.0f}", top)),
       {{"x", "50"}, {"y", "14"}, {"text-anchor", "end"}});
  with(add(svg, "text", "0"), {{"x", "50"}, {"y", "133"}, {"text-anchor", "end"}});
  with(add(svg, "text", fmt::format("{:.0f} s", right)),
       {{"x", "470"}, {"y", "145"}, {"text-anchor", "end"}});
}

void addCharts(Node body, const CampaignState& ledger) {
  std::vector<std::pair<double, double>> rates;
  std::vector<std::pair<double, double>> shapes;
  Sample before;
  for (const Sample& sample : ledger.timeline) {
    shapes.emplace_back(sample.seconds, sample.shapes);
    if (sample.seconds - before.seconds < std::max(ledger.totals.seconds / 60, 0.1)) continue;
    rates.emplace_back(sample.seconds, static_cast<double>(sample.runs - before.runs) /
                                           (sample.seconds - before.seconds));
    before = sample;
  }
  Node charts = add(body, "div", {}, "charts");
  addChart(charts, "Runs per second", rates);
  addChart(charts, "Shapes tried", shapes);
}

void addPath(Node facts, const char* title, const std::vector<std::string>& path,
             const std::vector<std::string>& other) {
  add(facts, "div", title, "quiet");
  Node line = add(facts, "pre");
  const auto departure = std::ranges::mismatch(path, other).in1;
  add(line, "span", fmt::format("{} ", fmt::join(path.begin(), departure, " ")));
  if (path == other) return;
  add(line, "mark", departure == path.end() ? "(stops)" : *departure);
  if (departure != path.end())
    add(line, "span", fmt::format(" {}", fmt::join(departure + 1, path.end(), " ")));
}

void addPicture(Node parent, const Finding& finding) {
  pugi::xml_document picture;
  picture.load_string(pictureOf(finding).c_str());
  parent.append_copy(picture.child("svg"));
  if (finding.divergence)
    add(parent, "p", "Green: the expected path. Red: where the actual one left it.", "quiet");
}

void addGroup(Node body, const Store& store, const Group& group) {
  Node card = with(add(body, "section", {}, "group"), {{"id", group.folder}});
  Node picture = add(card, "div", {}, "picture");
  Node facts = add(card, "div", {}, "facts");
  addStatus(add(facts, "h3",
                fmt::format("{}{} ", nameOf(group.fault.kind), group.flaky ? ", flaky" : "")),
            group);
  add(facts, "p",
      fmt::format("Failures: {}. Blocks: {}{}. Shape: {}.", group.count, group.blocks,
                  group.reduced ? "" : ", not fully reduced",
                  group.marks.count() > 0 ? group.marks.text() : "plain"),
      "quiet");
  add(facts, "pre", group.fault.message);
  // A missing folder or a missing Graphviz costs this card its details, not the page.
  try {
    const Finding finding = Finding::load(store.folderOf(group));
    if (finding.divergence) {
      addPath(facts, "Expected path", finding.divergence->expectedPath,
              finding.divergence->actualPath);
      addPath(facts, "Actual path", finding.divergence->actualPath,
              finding.divergence->expectedPath);
    }
    if (!finding.job.passes.empty())
      add(facts, "p", fmt::format("Passes: {}", fmt::join(finding.job.passes, " ")));
    add(facts, "div", "Replay", "quiet");
    add(facts, "pre", commandToReplay(store.folderOf(group)));
    add(facts, "div", "Line for a known-issues file", "quiet");
    add(facts, "pre", finding.knownIssueLine());
    addPicture(picture, finding);
  } catch (const InputError& error) {
    add(picture, "p", error.what(), "quiet");
  }
}

void addOverview(Node body, const std::vector<const Group*>& groups) {
  if (groups.empty()) return;
  Node table = add(body, "table");
  Node heading = add(table, "tr");
  for (const char* title : {"Status", "Target", "Kind", "Seen", "Blocks", "What"})
    add(heading, "th", title);
  for (const Group* group : groups) {
    Node row = add(table, "tr");
    addStatus(add(row, "td"), *group);
    with(add(row, "td", familyOf(group->target)), {{"title", group->target}});
    with(add(add(row, "td"), "a", std::string(nameOf(group->fault.kind))),
         {{"href", "#" + group->folder}});
    add(row, "td", std::to_string(group->count));
    add(row, "td", std::to_string(group->blocks));
    add(row, "td",
        fmt::format("{:.140}", group->fault.vague ? group->marks.text() : headline(*group)));
  }
}

}  // namespace

std::string htmlReport(const Store& store) {
  const CampaignState& ledger = store.ledger;
  const std::vector<const Group*> groups = inReadingOrder(ledger);
  pugi::xml_document page;
  page.append_child(pugi::node_doctype).set_value("html");
  Node html = with(add(page, "html"), {{"lang", "en"}});
  Node head = add(html, "head");
  add(head, "title", "cfgsmith campaign");
  add(head, "style", kStyle);
  Node body = add(html, "body");
  add(body, "h1", fmt::format("{} groups of findings, {} new", groups.size(), ledger.newGroups()));
  add(body, "p",
      fmt::format("{} graphs, {} runs and {} shapes in {:.0f} s.", ledger.totals.graphs,
                  ledger.totals.runs, ledger.totals.shapes, ledger.totals.seconds),
      "quiet");
  addOverview(body, groups);
  addCharts(body, ledger);
  for (const auto& [target, version] : ledger.versions) {
    add(body, "h2", target);
    std::vector<std::string> counts{version};
    for (const auto& [key, count] : ledger.tallies) {
      if (key.first == target && count > 0)
        counts.push_back(fmt::format("{} {}", count, key.second));
    }
    add(body, "p", fmt::format("{}", fmt::join(counts, "; ")), "quiet");
    for (const Group* group : groups) {
      if (group->target == target) addGroup(body, store, *group);
    }
  }
  // HTML has no self-closing tags, and the byte-order mark declares the encoding.
  std::ostringstream text;
  page.save(text, "",
            pugi::format_raw | pugi::format_no_declaration | pugi::format_no_empty_element_tags |
                pugi::format_write_bom,
            pugi::encoding_utf8);
  return text.str();
}

}  // namespace cfgsmith
