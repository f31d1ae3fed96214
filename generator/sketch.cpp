#include "generator/sketch.hpp"

#include <set>

#include "generator/climb.hpp"
#include "model/canonical.hpp"
#include "model/check.hpp"

namespace cfgsmith {
namespace {

constexpr BlockId kWindow = 14;
constexpr unsigned kConflictLimit = 1000;
// About what one solver call costs.
constexpr std::size_t kOutlineBudget = 100'000;

// A sketch need not be complete, so it assumes whatever usually helps and is not ruled out.
Space usualSpace(const Graph& outline, const Constraint& constraint) {
  static const PredicateSet kUsual =
      RuleSet::model().select({"AllReachable", "StructurallyAcyclic"});
  const PredicateSet usual =
      kUsual & ~failing(outline, kUsual) & ~constraint.fail & ~constraint.unlikely;
  return Space::of(outline.size(), constraint.maxSuccessors,
                   constraint.hold | constraint.likely | usual);
}

Space sketchOf(const Graph& outline, const Constraint& constraint, Random& random) {
  Space space = usualSpace(outline, constraint);
  const BlockId width = std::min(outline.size(), kWindow);
  const BlockId first = random.below(outline.size() - width + 1);
  // Breaking a rule may take a declaration that no outline has.
  const bool loosens = (constraint.fail | constraint.unlikely).any() || constraint.formula;
  const BlockId loose = loosens && random.oneIn(2) ? first + random.below(width) : kNoBlock;

  std::set<BlockId> nearby;
  for (BlockId id = first; id < first + width; ++id) {
    nearby.insert(id);
    for (std::size_t edge = 0; edge < outline[id].structuralDegree(); ++edge) {
      nearby.insert(outline[id].structuralEdge(edge));
    }
  }
  const auto keepNearby = [&](std::vector<BlockId>& targets) {
    std::erase_if(targets, [&](BlockId target) { return !nearby.contains(target); });
  };
  for (BlockId id = 0; id < outline.size(); ++id) {
    BlockChoices& choices = space.blocks[id];
    keepNearby(choices.merges);
    keepNearby(choices.continueTargets);
    std::ranges::for_each(choices.slots, keepNearby);
    if (id != loose) space.fixDeclarations(id, outline[id]);
    if (id < first || id >= first + width) space.fixBranches(id, outline[id]);
  }
  return space;
}

}  // namespace

std::vector<Found> solveSketch(const Sampler& sampler, const Constraint& constraint,
                               std::size_t mostGraphs, Random& random, const Deadline& deadline) {
  const Space space =
      sketchOf(canonical(climb(sampler, constraint, kOutlineBudget, random)), constraint, random);
  GraphSolver solver(space, std::bind_front(&Constraint::encode, &constraint), random.next());
  std::vector<Found> found;
  while (found.size() < mostGraphs &&
         solver.solveAtRandom(kConflictLimit, deadline) == Answer::Satisfiable) {
    const Graph graph = solver.graph();
    solver.exclude(graph);
    found.push_back(Found::confirmed(graph, constraint));
  }
  return found;
}

}  // namespace cfgsmith
