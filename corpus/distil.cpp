// Greedy set cover in which an item is worth more the fewer graphs have it, smaller graphs first
// among equals. A graph's gain only falls, so a stale one at the top of the heap is recomputed and
// put back.
#include "corpus/distil.hpp"

#include <absl/container/flat_hash_map.h>

#include <bit>
#include <queue>

#include "emit/program/recipe.hpp"
#include "model/check.hpp"
#include "model/traits.hpp"

namespace cfgsmith {
namespace {

enum class Aspect : std::uint8_t { Rules, Size, Nesting, Width, CallDepth, Largest };

// Something to cover: whether a real shader must show it, and a value of an aspect.
using Item = std::tuple<bool, Aspect, std::uint64_t>;

// Items go by number. The first numbers are for pairs of traits, real shaders' last.
constexpr std::size_t kTraitRows = TraitSet().size();
constexpr std::size_t kTraitPairs = 2 * kTraitRows * kTraitRows;
using ItemNumbers = absl::flat_hash_map<Item, std::uint32_t>;

// Two for each doubling.
std::uint64_t scaleOf(std::uint64_t amount) { return std::bit_width(amount * amount); }

struct Coverage {
  bool isReal;
  std::uint64_t broken;
  bool isValid;  // By either rule set.
  TraitSet traits;
  std::size_t blocks;
  std::uint32_t nesting = 0;
  std::size_t width = 0;
  std::uint32_t callDepth;
  bool isLargest = false;
  absl::InlinedVector<std::uint32_t, 6> items;  // Besides its pairs of traits.

  explicit Coverage(const Seed& seed)
      : isReal(!seed.source.empty()),
        broken(failing(seed.graph(), modelRules()).to_ullong()),
        isValid(broken == 0 || clearlyValid(seed.graph())),
        blocks(seed.shader.blockCount()),
        callDepth(seed.shader.depth()) {
    for (const Graph& function : seed.shader.functions) {
      traits |= traitsOf(function);
      nesting = std::max(nesting, nestingDepth(function));
      for (const Block& block : function.blocks) width = std::max(width, block.succ.size());
    }
  }

  static const PredicateSet& modelRules() {
    static const PredicateSet kRules = RuleSet::model().rules();
    return kRules;
  }

  void numberItems(ItemNumbers& numbers) {
    const auto has = [&](Aspect aspect, std::uint64_t value) {
      const auto next = static_cast<std::uint32_t>(kTraitPairs + numbers.size());
      items.push_back(numbers.try_emplace(Item(isReal, aspect, value), next).first->second);
    };
    has(Aspect::Rules, broken);
    if (!isValid) return;
    has(Aspect::Size, scaleOf(blocks));
    has(Aspect::Nesting, scaleOf(nesting));
    has(Aspect::Width, scaleOf(width));
    has(Aspect::CallDepth, scaleOf(callDepth));
    if (isLargest) has(Aspect::Largest, 0);
  }

  template <class Visit>
  void forEachItem(Visit visit) const {
    std::ranges::for_each(items, visit);
    for (std::uint64_t firsts = isValid ? traits.to_ullong() : 0; firsts != 0;
         firsts &= firsts - 1) {
      const std::size_t row = (isReal ? kTraitRows : 0) + std::countr_zero(firsts);
      for (std::uint64_t seconds = firsts; seconds != 0; seconds &= seconds - 1)
        visit(row * kTraitRows + std::countr_zero(seconds));
    }
  }
};

// Of the real shaders, and of the others.
void markLargest(std::vector<Coverage>& coverage) {
  std::array<std::size_t, 2> largest{};
  for (const Coverage& one : coverage) {
    if (one.isValid)
      largest[one.isReal ? 1 : 0] = std::max(largest[one.isReal ? 1 : 0], one.blocks);
  }
  for (Coverage& one : coverage) one.isLargest = one.blocks == largest[one.isReal ? 1 : 0];
}

struct ItemTally {
  std::size_t holders = 0;
  std::size_t timesCovered = 0;
  std::uint64_t worth = 0;

  void reckonWorth(std::size_t round) {
    constexpr std::uint64_t kWorthOfUnique = std::uint64_t{1} << 40;
    worth = timesCovered < round && holders > 0 ? kWorthOfUnique / holders : 0;
  }
};

}  // namespace

std::vector<std::size_t> distil(const std::vector<Seed>& seeds, std::size_t atLeast,
                                const std::function<bool(const Seed&)>& admits) {
  std::vector<Coverage> coverage(seeds.begin(), seeds.end());
  markLargest(coverage);
  ItemNumbers numbers;
  for (Coverage& one : coverage) one.numberItems(numbers);
  std::vector<ItemTally> tallies(kTraitPairs + numbers.size());
  for (const Coverage& one : coverage)
    one.forEachItem([&](std::size_t item) { ++tallies[item].holders; });

  std::vector<bool> taken(seeds.size());
  std::vector<std::size_t> chosen;
  std::size_t untaken = seeds.size();
  // Each round covers everything once more.
  for (std::size_t round = 1; round == 1 || (chosen.size() < atLeast && untaken > 0); ++round) {
    for (ItemTally& tally : tallies) tally.reckonWorth(round);
    const auto entry = [&](std::size_t index) {
      std::uint64_t gain = 0;
      coverage[index].forEachItem([&](std::size_t item) { gain += tallies[item].worth; });
      return std::tuple(gain, ~coverage[index].blocks, ~index);
    };
    std::priority_queue<decltype(entry(0))> heap;
    for (std::size_t index = 0; index < seeds.size(); ++index) {
      if (taken[index]) continue;
      if (const auto first = entry(index); std::get<0>(first) > 0) heap.push(first);
    }
    while (!heap.empty() && std::get<0>(heap.top()) > 0 &&
           (round == 1 || chosen.size() < atLeast)) {
      const auto stale = heap.top();
      const std::size_t index = ~std::get<2>(stale);
      heap.pop();
      if (const auto fresh = entry(index); fresh != stale) {
        heap.push(fresh);
        continue;
      }
      taken[index] = true;
      --untaken;
      // One that is refused still has its turn, or all that are like it would be tried next.
      if (!admits || admits(seeds[index])) chosen.push_back(index);
      coverage[index].forEachItem([&](std::size_t item) {
        ++tallies[item].timesCovered;
        tallies[item].reckonWorth(round);
      });
    }
  }
  std::ranges::sort(chosen);
  return chosen;
}

}  // namespace cfgsmith
