// The breakout method: edits that cost no more are kept, and whatever stays wrong grows dearer
// until it is worth breaking something else to mend it.
#include "generator/climb.hpp"

#include "generator/edits.hpp"
#include "model/bit_set.hpp"
#include "model/check.hpp"

namespace cfgsmith {

Graph climb(const Sampler& sampler, const Constraint& constraint, std::size_t blockBudget,
            Random& random) {
  constexpr std::size_t kStepsPerRaise = 48;
  const PredicateSet fail = constraint.fail | constraint.unlikely;
  const PredicateSet asked = constraint.hold | constraint.likely | fail;
  std::array<std::size_t, PredicateSet().size()> raises{};
  const auto cost = [&](const PredicateSet& wrong) {
    std::size_t total = 0;
    BitSet(wrong.to_ullong()).forEach([&](PredicateId id, bool) { total += 1 + raises[id]; });
    return total;
  };
  const auto tooWide = [&](const Block& block) {
    return block.succ.size() > constraint.maxSuccessors;
  };

  Graph current = sampler.propose(sampler.chooseWay(random), random);
  PredicateSet wrong = failing(current, asked) ^ fail;
  Graph best = current;
  std::size_t fewestWrong = wrong.count();
  for (std::size_t step = 1; fewestWrong > 0 && step * best.size() < blockBudget; ++step) {
    if (step % kStepsPerRaise == 0) {
      BitSet(wrong.to_ullong()).forEach([&](PredicateId id, bool) { ++raises[id]; });
    }
    // A fresh start now and then brings back constructs that edits have worn away.
    Graph candidate =
        random.oneIn(8) ? sampler.propose(sampler.chooseWay(random), random) : current;
    editSome(candidate, random);
    if (std::ranges::any_of(candidate.blocks, tooWide)) continue;
    const PredicateSet candidateWrong = failing(candidate, asked) ^ fail;
    if (cost(candidateWrong) > cost(wrong)) continue;
    current = std::move(candidate);
    wrong = candidateWrong;
    if (wrong.count() > fewestWrong) continue;
    fewestWrong = wrong.count();
    best = current;
  }
  return best;
}

}  // namespace cfgsmith
