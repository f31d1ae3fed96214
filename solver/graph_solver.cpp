#include "solver/graph_solver.hpp"

namespace cfgsmith {

GraphSolver::GraphSolver(const Space& space, const Goal& goal, std::uint64_t seed)
    : encoding_(circuit_, space), solver_(circuit_, seed), random_(seed) {
  solver_.require(encoding_.wellFormed() && goal(encoding_));
}

Answer GraphSolver::solve(Work allowance, const Deadline& deadline) {
  return solver_.solve({}, allowance, deadline);
}

Answer GraphSolver::solveAtRandom(Work allowance, const Deadline& deadline) {
  constexpr Work kWorkPerGuess = 10'000;
  std::vector<Bit> guesses;
  for (int guess = 0; guess < 3; ++guess) {
    const BlockId block = random_.below(encoding_.size);
    const auto options = encoding_.slot(block, random_.below(2)).members();
    if (!options.empty()) guesses.push_back(random_.pick(options).present);
    guesses.push_back(encoding_.isKind(block, static_cast<Kind>(random_.below(4))));
  }
  std::erase_if(guesses, [](Bit guess) { return guess.isFalse() || guess.isTrue(); });
  while (!guesses.empty()) {
    const Answer answer = solver_.solve(guesses, kWorkPerGuess, deadline);
    if (answer == Answer::Satisfiable) return answer;
    const auto blamed = [&](Bit guess) { return solver_.blamed(guess); };
    if (answer == Answer::Undecided || std::erase_if(guesses, blamed) == 0) break;
  }
  return solve(allowance, deadline);
}

Graph GraphSolver::graph() const {
  return encoding_.decode([&](Bit bit) { return solver_.value(bit); });
}

void GraphSolver::forbid(const std::vector<Bit>& together) {
  std::vector<Bit> clause;
  std::vector<std::uint32_t> codes;
  codes.reserve(together.size());
  for (const Bit bit : together) codes.push_back(clause.emplace_back(!bit).code());
  std::ranges::sort(codes);
  if (forbidden_.insert(std::move(codes)).second) solver_.requireAny(clause);
}

void GraphSolver::exclude(const Graph& graph) { forbid(encoding_.spelling(graph)); }

void GraphSolver::excludeReorderings(const Graph& graph) {
  std::vector<Bit> together;
  for (BlockId id = 0; id < graph.size(); ++id) {
    const Block& block = graph[id];
    together.push_back(block.isHeader() ? encoding_.merge[id].has(block.merge)
                                        : encoding_.isKind(id, Kind::Plain));
    if (block.isHeader()) {
      together.push_back(block.kind == Kind::Loop
                             ? encoding_.continueTarget[id].has(block.continueTarget)
                             : !encoding_.isKind(id, Kind::Loop));
    }
    for (const auto* target = block.succ.begin(); target != block.succ.end(); ++target) {
      const auto times = static_cast<std::size_t>(std::count(block.succ.begin(), target, *target));
      std::vector<Bit> listings;
      listings.reserve(encoding_.slotCount(id));
      for (std::size_t index = 0; index < encoding_.slotCount(id); ++index) {
        listings.push_back(encoding_.slot(id, index).has(*target));
      }
      together.push_back(tally(listings, times + 1).back());
    }
    together.push_back(!encoding_.slot(id, block.succ.size()).some());
  }
  forbid(together);
}

}  // namespace cfgsmith
