#include "solver/graph_solver.hpp"

namespace cfgsmith {

GraphSolver::GraphSolver(const Space& space, const Goal& goal, std::uint64_t seed,
                         bool excludesReorderings)
    : encoding_(circuit_, space), solver_(circuit_, seed), random_(seed) {
  solver_.require(encoding_.wellFormed() && goal(encoding_));
  if (excludesReorderings) addCountVariables();
}

// Z3 shares nothing between separate assertions but variables, so the counts get their own.
void GraphSolver::addCountVariables() {
  for (BlockId from = 0; from < encoding_.size; ++from) {
    auto& counts = listedMoreThan_.emplace_back(encoding_.slotCount(from));
    encoding_.succ[from].forEach([&](BlockId to, Bit) {
      std::vector<Bit> listings;
      for (std::size_t index = 0; index < counts.size(); ++index) {
        listings.push_back(encoding_.slot(from, index).has(to));
      }
      const std::vector<Bit> moreThan = tally(listings, counts.size());
      for (std::size_t times = 0; times < counts.size(); ++times) {
        const Bit named = circuit_.variable();
        solver_.require(iff(named, moreThan[times]));
        counts[times].append(to, named);
      }
    });
  }
}

Answer GraphSolver::solve(unsigned conflictLimit, const Deadline& deadline) {
  return solver_.solve({}, conflictLimit, deadline);
}

Answer GraphSolver::solveAtRandom(unsigned conflictLimit, const Deadline& deadline) {
  constexpr unsigned kConflictsPerGuess = 50;
  std::vector<Bit> guesses;
  for (int guess = 0; guess < 3; ++guess) {
    const BlockId block = random_.below(encoding_.size);
    const auto options = encoding_.slot(block, random_.below(2)).members();
    if (!options.empty()) guesses.push_back(random_.pick(options).present);
    guesses.push_back(encoding_.isKind(block, static_cast<Kind>(random_.below(4))));
  }
  std::erase_if(guesses, [](Bit guess) { return guess.isFalse() || guess.isTrue(); });
  while (!guesses.empty()) {
    const Answer answer = solver_.solve(guesses, kConflictsPerGuess, deadline);
    if (answer == Answer::Satisfiable) return answer;
    const auto blamed = [&](Bit guess) { return solver_.blamed(guess); };
    if (answer == Answer::Undecided || std::erase_if(guesses, blamed) == 0) break;
  }
  return solve(conflictLimit, deadline);
}

Graph GraphSolver::graph() const {
  Graph result;
  for (BlockId id = 0; id < encoding_.size; ++id) {
    result.blocks.push_back(encoding_.decode(id, [&](Bit bit) { return solver_.value(bit); }));
  }
  return result;
}

void GraphSolver::forbid(const std::vector<Bit>& together) {
  std::vector<Bit> clause;
  std::vector<std::uint32_t> codes;
  codes.reserve(together.size());
  for (const Bit bit : together) codes.push_back(clause.emplace_back(!bit).code());
  std::ranges::sort(codes);
  if (forbidden_.insert(std::move(codes)).second) solver_.requireAny(clause);
}

void GraphSolver::appendEndOfSuccessors(BlockId id, const Block& block,
                                        std::vector<Bit>& together) const {
  encoding_.slot(id, block.succ.size()).forEach([&](BlockId, Bit more) {
    together.push_back(!more);
  });
}

void GraphSolver::exclude(const Graph& graph) {
  std::vector<Bit> together;
  for (BlockId id = 0; id < graph.size(); ++id) {
    encoding_.forEachChoice(id, graph[id], [&](Bit choice) { together.push_back(choice); });
    appendEndOfSuccessors(id, graph[id], together);
  }
  forbid(together);
}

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
      together.push_back(listedMoreThan_[id][times].has(*target));
    }
    appendEndOfSuccessors(id, block, together);
  }
  forbid(together);
}

}  // namespace cfgsmith
