#include "generator/census.hpp"

#include <tbb/parallel_for.h>

#include "generator/edits.hpp"
#include "solver/symmetry.hpp"

namespace cfgsmith {
namespace {

constexpr std::size_t kMostReorderings = 4096;
constexpr std::size_t kGraphsPerStep = 64;

bool isSelection(const Block& block) {
  return block.kind == Kind::Selection || block.kind == Kind::Switch;
}

// Every order of every block's successors, with each selection as a switch and not. Empty if
// there would be too many.
std::vector<Graph> reorderings(const Graph& graph) {
  std::vector<Graph> all{graph};
  for (BlockId id = 0; id < graph.size(); ++id) {
    std::vector<Block> forms;
    Block form = graph[id];
    std::ranges::sort(form.succ);
    do {
      if (isSelection(form)) {
        forms.emplace_back(form).kind = Kind::Selection;
        forms.emplace_back(form).kind = Kind::Switch;
      } else {
        forms.push_back(form);
      }
      if (all.size() * forms.size() > kMostReorderings) return {};
    } while (std::ranges::next_permutation(form.succ).found);
    const std::size_t earlier = all.size();
    all.reserve(earlier * forms.size());
    for (std::size_t index = 0; index < earlier * forms.size(); ++index) {
      if (index >= earlier) all.push_back(all[index % earlier]);
      all[index][id] = forms[index / earlier];
    }
  }
  return all;
}

}  // namespace

Census::Census(const Judge& judge, bool solverAlone, std::uint64_t seed)
    : judge_(judge),
      solverAlone_(solverAlone),
      random_(seed),
      solver_(
          Space::of(judge.size(), judge.constraint().maxSuccessors, judge.constraint().hold),
          [&](Encoding& any) { return judge.constraint().encode(any) && isInQueueOrder(any); },
          seed, !solverAlone) {}

std::vector<Found> Census::step(const Deadline& deadline) {
  std::vector<Found> found;
  if (unexplored_.empty()) {
    askSolver(deadline, found);
  } else {
    explore(found);
  }
  return found;
}

void Census::askSolver(const Deadline& deadline, std::vector<Found>& found) {
  const Answer answer = listed_.size() < kGraphsPerStep
                            ? solver_.solveAtRandom(conflictLimit_, deadline)
                            : solver_.solve(conflictLimit_, deadline);
  complete_ = answer == Answer::Unsatisfiable;
  if (answer == Answer::Undecided) conflictLimit_ += std::min(conflictLimit_ / 2, 100'000U);
  if (answer != Answer::Satisfiable) return;
  const Graph graph = solver_.graph();
  if (list(Found::confirmed(graph, judge_.constraint()), found)) {
    solver_.excludeReorderings(graph);
  } else {
    solver_.exclude(graph);
  }
}

bool Census::list(Found graph, std::vector<Found>& found) {
  const std::vector<Graph> variants =
      solverAlone_ ? std::vector<Graph>() : reorderings(graph.graph);
  if (listed_.contains(graph.fingerprint)) return !variants.empty();
  if (!solverAlone_) unexplored_.push_back(graph.graph);
  if (variants.empty()) {
    listed_.insert(graph.fingerprint);
    solver_.exclude(inQueueOrder(graph.graph));
    found.push_back(std::move(graph));
    return false;
  }
  judge_.select(variants, isListed_, [&](std::size_t, Found variant) {
    if (!listed_.insert(variant.fingerprint).second) return;
    solver_.excludeReorderings(inQueueOrder(variant.graph));
    found.push_back(std::move(variant));
  });
  return true;
}

void Census::explore(std::vector<Found>& found) {
  const std::size_t count = std::min(unexplored_.size(), kGraphsPerStep);
  const std::uint64_t seed = random_.next();
  std::vector<std::vector<Found>> neighbours(count);
  tbb::parallel_for(std::size_t{0}, count, [&](std::size_t index) {
    Random random(seed, index);
    std::vector<Graph> candidates(Simulator::kLanes, unexplored_[index]);
    for (Graph& candidate : candidates) editSome(candidate, random);
    judge_.select(candidates, isListed_, [&](std::size_t, Found neighbour) {
      neighbours[index].push_back(std::move(neighbour));
    });
  });
  unexplored_.erase(unexplored_.begin(), unexplored_.begin() + static_cast<std::ptrdiff_t>(count));
  for (std::vector<Found>& group : neighbours) {
    for (Found& neighbour : group) {
      if (!listed_.contains(neighbour.fingerprint)) list(std::move(neighbour), found);
    }
  }
}

}  // namespace cfgsmith
