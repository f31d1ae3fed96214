#include "generator/sketch.hpp"

#include <tbb/parallel_for.h>

#include <numeric>
#include <set>

#include "generator/climb.hpp"
#include "model/canonical.hpp"
#include "model/check.hpp"

namespace cfgsmith {
namespace {

constexpr BlockId kWindow = 14;
constexpr Work kWorkPerGraph = 150'000;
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

Work Sketching::solveOne(Random& random, const Deadline& deadline,
                         std::vector<Found>& graphs) const {
  constexpr std::size_t kMostPerSketch = 32;
  Work work = kOutlineBudget / 4;
  const Space space = sketchOf(canonical(climb(sampler_, constraint_, kOutlineBudget, random)),
                               constraint_, random);
  try {
    GraphSolver solver(space, std::bind_front(&Constraint::encode, &constraint_), random.next());
    while (graphs.size() < (sampler_.found.empty() ? 1 : kMostPerSketch) &&
           solver.solveAtRandom(kWorkPerGraph, deadline) == Answer::Satisfiable) {
      const Graph graph = solver.graph();
      solver.exclude(graph);
      graphs.push_back(Found::confirmed(graph, constraint_));
    }
    return work + solver.work();
  } catch (const CircuitTooLarge&) {
    return work + GraphSolver::kMaxGates / 10;
  }
}

Work Sketching::step(Work allowance, const Deadline& deadline) {
  constexpr std::size_t kSideBySide = 4;
  const std::size_t count =
      std::max(allowance / lastSketch_, sampler_.found.empty() ? 1 : kSideBySide);
  std::vector<std::vector<Found>> results(count);
  std::vector<Work> work(count);
  const std::uint64_t seed = random_.next();
  tbb::parallel_for(std::size_t{0}, count, [&](std::size_t index) {
    Random random(seed, index);
    if (!deadline.passed()) work[index] = solveOne(random, deadline, results[index]);
  });
  for (std::vector<Found>& result : results) std::ranges::move(result, std::back_inserter(found));
  const Work total = std::reduce(work.begin(), work.end());
  lastSketch_ = 1 + total / count;
  return total;
}

}  // namespace cfgsmith
