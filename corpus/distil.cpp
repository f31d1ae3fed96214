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

enum class Aspect : std::uint8_t { Rules, TraitPair, Size, Nesting, Width, CallDepth, Largest };

// Something to cover: whether a real shader must show it, and a value of an aspect.
using Item = std::tuple<bool, Aspect, std::uint64_t>;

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

  template <class Visit>
  void forEachItem(Visit visit) const {
    const auto has = [&](Aspect aspect, std::uint64_t value) {
      visit(Item(isReal, aspect, value));
    };
    has(Aspect::Rules, broken);
    if (!isValid) return;
    has(Aspect::Size, scaleOf(blocks));
    has(Aspect::Nesting, scaleOf(nesting));
    has(Aspect::Width, scaleOf(width));
    has(Aspect::CallDepth, scaleOf(callDepth));
    if (isLargest) has(Aspect::Largest, 0);
    for (std::size_t first = 0; first < traits.size(); ++first) {
      for (std::size_t second = first; traits[first] && second < traits.size(); ++second) {
        if (traits[second]) has(Aspect::TraitPair, first * traits.size() + second);
      }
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
};

}  // namespace

std::vector<std::size_t> distil(const std::vector<Seed>& seeds, std::size_t atLeast,
                                const std::function<bool(const Seed&)>& admits) {
  constexpr std::uint64_t kWorthOfUnique = std::uint64_t{1} << 40;
  std::vector<Coverage> coverage(seeds.begin(), seeds.end());
  markLargest(coverage);
  absl::flat_hash_map<Item, ItemTally> tallies;
  for (const Coverage& one : coverage) one.forEachItem([&](Item item) { ++tallies[item].holders; });

  std::vector<bool> taken(seeds.size());
  std::vector<std::size_t> chosen;
  std::size_t untaken = seeds.size();
  // Each round covers everything once more.
  for (std::size_t round = 1; round == 1 || (chosen.size() < atLeast && untaken > 0); ++round) {
    const auto entry = [&](std::size_t index) {
      std::uint64_t gain = 0;
      coverage[index].forEachItem([&](Item item) {
        const ItemTally& tally = tallies[item];
        if (tally.timesCovered < round) gain += kWorthOfUnique / tally.holders;
      });
      return std::tuple(gain, ~coverage[index].blocks, ~index);
    };
    std::priority_queue<decltype(entry(0))> heap;
    for (std::size_t index = 0; index < seeds.size(); ++index) {
      if (!taken[index]) heap.push(entry(index));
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
      coverage[index].forEachItem([&](Item item) { ++tallies[item].timesCovered; });
    }
  }
  std::ranges::sort(chosen);
  return chosen;
}

}  // namespace cfgsmith
