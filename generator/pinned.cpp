#include "generator/pinned.hpp"

#include "model/canonical.hpp"

namespace cfgsmith {

std::unique_ptr<PinnedGraphs> PinnedGraphs::of(const Constraint& constraint, BlockId size) {
  constexpr std::size_t kManyVariables = 6;
  if (!constraint.formula) return nullptr;
  alloy::Pins pins(*constraint.formula);
  if (pins.variables.size() < std::min<std::size_t>(size, kManyVariables)) return nullptr;
  return std::make_unique<PinnedGraphs>(constraint, size, std::move(pins));
}

PinnedGraphs::PinnedGraphs(const Constraint& constraint, BlockId size, alloy::Pins pins)
    : constraint_(constraint), size_(size), pins_(std::move(pins)) {
  if (pins_.variables.size() > size) state = State::Complete;
}

Work PinnedGraphs::step(Work allowance, const Deadline& deadline) {
  const Work before = solver_.work() + judging_;
  const auto spent = [&] { return solver_.work() + judging_ - before; };
  try {
    if (!graph_) {
      const auto space = pins_.space(*constraint_.formula, size_, constraint_.maxSuccessors);
      if (!space) throw CircuitTooLarge();
      graph_.emplace(circuit_, *space);
      solver_.require(graph_->wellFormed() && pins_.encode(*constraint_.formula, *graph_));
      // Where the pins leave one graph, this step is to prove it.
      judgeNext(deadline);
    }
    do {
      judgeNext(deadline);
    } while (state == State::Searching && spent() < allowance && !deadline.passed());
  } catch (const CircuitTooLarge&) {
    state = State::GaveUp;
  }
  return spent();
}

void PinnedGraphs::judgeNext(const Deadline& deadline) {
  constexpr Work kWorkPerGraph = 1'000'000;
  const Answer answer = solver_.solve({}, kWorkPerGraph, deadline);
  if (answer == Answer::Unsatisfiable) state = State::Complete;
  if (answer != Answer::Satisfiable) return;
  const Graph graph = graph_->decode([&](Bit bit) { return solver_.value(bit); });
  std::vector<Bit> differences = graph_->spelling(graph);
  for (Bit& bit : differences) bit = !bit;
  solver_.requireAny(differences);
  // Pins that leave the branches open leave too many graphs to list.
  constexpr std::size_t kMostRewired = 64;
  if (!first_) first_ = graph;
  const bool rewired =
      !std::ranges::equal(graph.blocks, first_->blocks, {}, &Block::succ, &Block::succ);
  if (rewired && ++rewired_ > kMostRewired) state = State::GaveUp;
  if (!constraint_.builtInsSatisfiedBy(graph)) return;

  Found candidate = Found::of(graph);
  const BlockList order = canonicalOrder(graph);
  for (BlockId block = 0; block < size_; ++block) {
    if (order[block] < pins_.variables.size()) {
      candidate.naming.emplace_back(pins_.variables[order[block]], block);
    }
  }
  if (alloy::holdsFor(*constraint_.formula, candidate.graph, candidate.naming, judging_)) {
    found.push_back(std::move(candidate));
  }
}

}  // namespace cfgsmith
