// Puts the parts in page/ together, and fills page.mustache with them.
#include <fmt/format.h>

#include "harness/report/page/card.hpp"
#include "harness/report/page/gallery.hpp"
#include "harness/report/page/health.hpp"
#include "harness/report/page/table.hpp"
#include "harness/report/readme.hpp"
#include "harness/report/report.hpp"
#include "support/files.hpp"
#include "support/spelling.hpp"
#include "support/text.hpp"

namespace cfgsmith {
namespace page {
namespace {

constexpr const char* kTemplate =
#include "page.mustache.inc"
    ;

Fields openingOf(const CampaignState& state, const Conclusion& conclusion) {
  constexpr std::array kStyles{"good", "warn", "bad", "bad"};
  Items problems;
  for (const Problem& problem : conclusion.problems)
    problems.emplace_back(Fields{{"subject", problem.subject}, {"text", problem.text}});
  const std::size_t fixed = state.groups.size() - unfixedGroups(state);
  return {{"verdict", std::string(conclusion.verdict())},
          {"style", kStyles.at(static_cast<std::size_t>(conclusion.grade))},
          {"sentence", conclusion.sentence},
          {"fixed", unlessEmpty(fixed > 0 ? countOf(fixed, "earlier group") : "")},
          {"problems", problems}};
}

// Those that are kept although they are no findings.
Items casesOf(const Store& store, const Conclusion& conclusion, TargetLabels& labels) {
  Items cases;
  const auto add = [&](const std::string& target, const std::string& what, const std::string& id,
                       const std::filesystem::path& folder) {
    cases.emplace_back(Fields{{"id", id},
                              {"label", labels.of(target)},
                              {"what", fmt::format("{:.300}", what)},
                              {"files", filesIn(store, folder)},
                              {"replay", commandToReplay(folder, target)}});
  };
  for (const Untriaged& some : conclusion.untriaged) {
    add(some.target, "untriaged: " + some.headline, "untriaged-" + some.folder(),
        store.untriagedFolder() / some.folder());
  }
  for (const auto& [key, count] : store.state.tallies) {
    const std::filesystem::path folder = store.folderOf(key);
    if (count > 0 && isFindingFolder(folder)) add(key.target, key.label, folder.filename(), folder);
  }
  return cases;
}

Value contentsOf(const Store& store) {
  const CampaignState& state = store.state;
  Conclusion conclusion = Conclusion::of(state);
  // Whatever their targets, regressions and new groups come first and fixed ones last.
  std::ranges::stable_sort(conclusion.groups, {}, [](const Group* group) {
    return std::tuple(!group->isNew(), group->standing != Standing::Regression,
                      group->standing == Standing::Fixed);
  });
  TargetLabels labels(state);
  FindingsTable table(state, labels);
  Gallery gallery;
  std::vector<Fields> cards;
  for (const Group* group : conclusion.groups) {
    const FiledFinding filed = FiledFinding::of(store, *group);
    if (filed.finding && state.phase != CampaignState::Phase::Running)
      gallery.add(cards.size(), *filed.finding);
    cards.push_back(cardOf(store, filed, labels));
    table.add(filed);
  }
  for (const Untriaged& some : conclusion.untriaged) table.add(some);
  gallery.drawInto(cards);
  const Items cases = casesOf(store, conclusion, labels);
  Value contents;
  contents["opening"] = openingOf(state, conclusion);
  contents["health"] = healthOf(state, labels);
  contents["table"] = table.fields();
  contents["cards"] = Items(cards.begin(), cards.end());
  contents["hasCases"] = !cases.empty();
  contents["cases"] = cases;
  return contents;
}

}  // namespace
}  // namespace page

std::string htmlReport(const Store& store) {
  // The byte-order mark declares the encoding.
  return std::string(kByteOrderMark) +
         printable(kainjow::mustache::mustache(page::kTemplate).render(page::contentsOf(store)));
}

}  // namespace cfgsmith
