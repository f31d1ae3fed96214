#include "harness/report/page/gallery.hpp"

#include <fmt/core.h>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace cfgsmith::page {

void Gallery::add(std::size_t card, const Finding& finding) {
  // A drawing of more takes long, and shows nothing.
  constexpr BlockId kLargestDrawn = 100;
  const Graph& graph = finding.graph();
  if (graph.size() > kLargestDrawn) return;
  const Recipe& recipe = finding.source.recipe;
  const auto function = static_cast<std::uint32_t>(&graph - recipe.functions.data());
  const auto within = [&](const auto& blocks) {
    std::vector<BlockId> path;
    for (const auto& [owner, block] : blocks) {
      if (owner == function && block < graph.size()) path.push_back(block);
    }
    return path;
  };
  Subject subject{card, graph, {explain(graph, RuleSet::specification(recipe.version).rules())}};
  if (finding.isGenerated && finding.job.test.isFreeForm)
    subject.caption = "The graph before the test's instructions were reduced. ";
  if (finding.divergence) {
    subject.marks.expectedPath = within(finding.divergence->expectedBlocks);
    subject.marks.actualPath = within(finding.divergence->actualBlocks);
    subject.caption += "Green: the expected path. Red: where the actual one left it.";
  }
  subjects_.push_back(std::move(subject));
}

std::map<std::size_t, std::string> Gallery::drawSmallOnes() const {
  // A larger one may need the care that toSvg takes over its layout.
  constexpr BlockId kLargestSmall = 30;
  constexpr Seconds kLongestWait{120};
  if (subjects_.empty() || !findProgram("dot")) return {};
  const ScratchFolder folder;
  const auto fileOf = [&](const Subject& subject, const char* ending) {
    return folder / fmt::format("{}.{}", subject.card, ending);
  };
  std::vector<std::string> command{"dot", "-Tsvg", "-O"};
  std::vector<const Subject*> small;
  for (const Subject& subject : subjects_) {
    if (subject.graph.size() > kLargestSmall) continue;
    small.push_back(&subject);
    writeFile(command.emplace_back(fileOf(subject, "dot")), toDot(subject.graph, subject.marks));
  }
  if (small.empty() || !runProcess(command, Deadline(kLongestWait)).succeeded()) return {};
  std::map<std::size_t, std::string> drawn;
  for (const Subject* subject : small) drawn[subject->card] = readFile(fileOf(*subject, "dot.svg"));
  return drawn;
}

void Gallery::drawInto(std::vector<Fields>& cards) const {
  std::map<std::size_t, std::string> drawn;
  try {
    drawn = drawSmallOnes();
  } catch (const InputError&) {
    // Drawn alone, each says what is wrong.
    drawn.clear();
  }
  for (const Subject& subject : subjects_) {
    Fields& card = cards[subject.card];
    card["hasFigure"] = true;
    try {
      const std::string svg =
          drawn.contains(subject.card) ? drawn[subject.card] : toSvg(subject.graph, subject.marks);
      card["picture"] = svg.substr(std::min(svg.find("<svg"), svg.size()));
      card["caption"] = subject.caption;
    } catch (const InputError& error) {
      card["caption"] = error.what();
    }
  }
}

}  // namespace cfgsmith::page
