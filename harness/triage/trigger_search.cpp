// Reduction squeezes roles into few blocks, and which marks that leaves is partly chance: a loop
// may end up leaving from its header or from its back edge. So that one bug makes one group, this
// tries neighbours of the reduced case that lack a mark, and drops the mark if they fail too.
#include "harness/triage/trigger_search.hpp"

#include <absl/container/flat_hash_set.h>

#include "generator/edits.hpp"
#include "generator/growth/grower.hpp"
#include "model/canonical.hpp"

namespace cfgsmith {
namespace {

constexpr int kNeighbours = 6000;
constexpr BlockId kLargestGeneralised = 24;
constexpr int kTriesPerMark = 9;
constexpr int kTriesWithSameGain = 3;

struct Neighbour {
  Case testCase;
  CaseTags::Bits lost;
  CaseTags::Bits gained;
  std::size_t distance;
  bool tried = false;
};

Features lessOne(const Features& features, Random& random) {
  const std::vector<std::string> names = features.names();
  return remaining(features, names.empty() ? Features() : Features::named({random.pick(names)}));
}

// Edits keep what no trait names, but seldom rebuild a construct. Growing afresh does.
void vary(Graph& graph, Random& random) {
  const BlockId size = graph.size() + random.below(3);
  if (random.oneIn(2)) graph = grow(size, Policy::draw({}, size, random), random);
  while (graph.size() < size) addBlock(graph, random);
  if (random.oneIn(2)) editSome(graph, random);
}

std::ptrdiff_t forksIn(const Graph& graph) {
  return std::ranges::count_if(graph.blocks,
                               [](const Block& block) { return block.succ.size() > 1; });
}

// The nearest come first.
std::vector<Neighbour> neighboursOf(Case reduced, const CaseTags::Bits& marks,
                                    const Reduction& reduction) {
  reduced.recipe.choices.clear();
  std::vector<Neighbour> neighbours;
  absl::flat_hash_set<std::pair<std::uint64_t, std::uint64_t>> seen;
  Random random(1);
  for (int round = 0; round < kNeighbours; ++round) {
    Case changed = reduced;
    Recipe& recipe = changed.recipe;
    Graph& graph = random.pick(recipe.functions);
    const std::ptrdiff_t forks = forksIn(graph);
    vary(graph, random);
    if (random.oneIn(2)) recipe.features = lessOne(recipe.features, random);
    if (!seen.emplace(fingerprint(canonical(graph)), recipe.features.bits().to_ullong()).second ||
        !reduction.admissible(graph) || !recipe.isConsistent())
      continue;
    const CaseTags::Bits now = CaseTags::of(recipe, changed.passes).bits();
    const CaseTags::Bits lost = marks & ~now;
    // Reduction has tried doing without a fork. What is left to try is writing it another way.
    const std::size_t distance =
        (now & ~marks).count() + lost.count() + (forksIn(graph) < forks ? 4 : 0);
    if (lost.any()) neighbours.push_back({std::move(changed), lost, now & ~marks, distance});
  }
  std::ranges::stable_sort(neighbours, {}, &Neighbour::distance);
  return neighbours;
}

}  // namespace

CaseTags neededMarks(const Case& reduced, Reduction& reduction) {
  const CaseTags all = CaseTags::of(reduced.recipe, reduced.passes);
  if (reduced.recipe.subject().size() > kLargestGeneralised || reduction.deadline.passed())
    return all;
  CaseTags::Bits needed = all.bits();
  std::vector<Neighbour> neighbours = neighboursOf(reduced, needed, reduction);
  // A trait that a neighbour gained may set off another bug. So a mark goes only once the failing
  // neighbours without it have no gain in common, everyday traits aside.
  std::vector<CaseTags::Bits> commonGain(needed.size(), ~CaseTags(everydayTraits()).bits());
  std::vector<CaseTags::Bits> lostByPassing;
  for (std::size_t mark = needed.size(); mark-- > 0;) {
    std::vector<CaseTags::Bits> gainsTried;
    for (Neighbour& neighbour : neighbours) {
      if (!needed[mark] || gainsTried.size() == kTriesPerMark || reduction.deadline.passed()) break;
      // It would pass for lack of a mark that has proved to be needed.
      const bool hopeless = ((neighbour.lost & needed) >> (mark + 1)).any();
      if (neighbour.tried || hopeless || !neighbour.lost[mark] ||
          (commonGain[mark] & ~neighbour.gained).none() ||
          std::ranges::count(gainsTried, neighbour.gained) == kTriesWithSameGain)
        continue;
      neighbour.tried = true;
      gainsTried.push_back(neighbour.gained);
      if (!reduction.stillFails(neighbour.testCase)) {
        lostByPassing.push_back(neighbour.lost);
        continue;
      }
      for (std::size_t other = 0; other < needed.size(); ++other) {
        if (neighbour.lost[other] && (commonGain[other] &= neighbour.gained).none())
          needed.reset(other);
      }
    }
  }
  // The bug may need something that no mark names. If no trait is left, or nothing but kinds of
  // construct, and those marks do not suffice, its group would swallow every other.
  const CaseTags marks(needed);
  const bool saysLittle = marks.within(CaseTags(constructTraits())) ||
                          (needed & CaseTags(traitsOf(reduced.recipe)).bits()).none();
  const auto keepsNeeded = [&](const CaseTags::Bits& lost) { return (lost & needed).none(); };
  const bool tooWide = saysLittle && std::ranges::any_of(lostByPassing, keepsNeeded);
  return tooWide || needed.none() ? all : marks;
}

}  // namespace cfgsmith
