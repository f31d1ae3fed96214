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

std::vector<Part> Part::of(const Constraint& constraint) {
  const PredicateSet usual = constraint.likely | RuleSet::model().meaningOf("AllReachable");
  const PredicateSet open =
      Space::narrowing() & usual & ~(constraint.hold | constraint.fail | constraint.unlikely);
  if (open.none()) return {{}};
  return {{open, true}, {open, false}};
}

Census::Census(const Judge& judge, const Part& part, bool solverAlone, std::size_t mostListed,
               std::uint64_t seed)
    : judge_(judge),
      part_(part),
      // Where each graph needs a call for its witnesses, judging one is no cheaper than finding
      // one.
      solverAlone_(solverAlone || (judge.constraint().formula &&
                                   !judge.constraint().formula->unrollsAt(judge.size()))),
      mostListed_(mostListed),
      random_(seed) {}

Work Census::setupWork(BlockId size) { return 2 * Work{size} * size * size * size; }

Work Census::work() const { return judging_ + (solver_ ? solver_->work() : 0); }

Work Census::step(Work allowance, const Deadline& deadline) {
  const Work before = work();
  const Constraint& constraint = judge_.constraint();
  const auto goal = [&](Encoding& any) {
    const Bit inPart = matches(any, part_.predicates);
    return (part_.allHold ? inPart : !inPart) && constraint.encode(any) && isInQueueOrder(any);
  };
  try {
    if (!solver_) {
      const PredicateSet sure =
          part_.allHold ? constraint.hold | part_.predicates : constraint.hold;
      solver_.emplace(Space::of(judge_.size(), constraint.maxSuccessors, sure), goal,
                      random_.next());
    }
    const bool hadNone = listed_.empty();
    do {
      if (unexplored_.empty()) {
        askSolver(allowance, deadline);
      } else {
        explore();
      }
    } while (state == State::Searching && work() - before < allowance / 2 &&
             hadNone == listed_.empty() && !deadline.passed());
  } catch (const CircuitTooLarge&) {
    state = State::GaveUp;
  }
  const Work spent = std::max(work(), before) - before;
  if (state == State::Searching && listed_.size() > mostListed_) state = State::GaveUp;
  if (state != State::Searching) {
    solver_.reset();
    listed_ = {};
    unexplored_ = {};
  }
  return spent;
}

void Census::askSolver(Work allowance, const Deadline& deadline) {
  // The first answer should come soon, and the next ones should differ widely.
  const bool varies = !listed_.empty() && listed_.size() < kGraphsPerStep;
  const Answer answer =
      varies ? solver_->solveAtRandom(allowance, deadline) : solver_->solve(allowance, deadline);
  if (answer == Answer::Unsatisfiable) state = State::Complete;
  if (answer != Answer::Satisfiable) return;
  const Graph graph = solver_->graph();
  if (list(Found::confirmed(graph, judge_.constraint()))) {
    solver_->excludeReorderings(graph);
  } else {
    solver_->exclude(graph);
  }
}

bool Census::list(Found graph) {
  const std::vector<Graph> variants =
      solverAlone_ ? std::vector<Graph>() : reorderings(graph.graph);
  if (listed_.contains(graph.fingerprint)) return !variants.empty();
  if (!solverAlone_) unexplored_.push_back(graph.graph);
  if (variants.empty()) {
    listed_.insert(graph.fingerprint);
    solver_->exclude(inQueueOrder(graph.graph));
    found.push_back(std::move(graph));
    return false;
  }
  judging_ += judge_.select(variants, isListed_, [&](std::size_t, Found variant) {
    if (!listed_.insert(variant.fingerprint).second) return;
    solver_->excludeReorderings(inQueueOrder(variant.graph));
    found.push_back(std::move(variant));
  });
  return true;
}

void Census::explore() {
  const std::size_t count = std::min(unexplored_.size(), kGraphsPerStep);
  const std::uint64_t seed = random_.next();
  std::vector<std::vector<Found>> neighbours(count);
  std::atomic<Work> work = 0;
  tbb::parallel_for(std::size_t{0}, count, [&](std::size_t index) {
    Random random(seed, index);
    std::vector<Graph> candidates(Simulator::kLanes, unexplored_[index]);
    for (Graph& candidate : candidates) editSome(candidate, random);
    work += judge_.select(candidates, isListed_, [&](std::size_t, Found neighbour) {
      neighbours[index].push_back(std::move(neighbour));
    });
  });
  judging_ += work;
  unexplored_.erase(unexplored_.begin(), unexplored_.begin() + static_cast<std::ptrdiff_t>(count));
  for (std::vector<Found>& group : neighbours) {
    for (Found& neighbour : group) {
      if (!listed_.contains(neighbour.fingerprint)) list(std::move(neighbour));
    }
  }
}

}  // namespace cfgsmith
